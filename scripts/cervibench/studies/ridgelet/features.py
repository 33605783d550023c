"""Step 3: run lengths, ridgelet statistics, moments and the enhanced local ternary pattern."""

from cervibench.features.moments import hu_moments, legendre_moments
from cervibench.features.runlength import glrlm
from cervibench.features.summaries import band_statistics
from cervibench.features.ternary import eltp
from cervibench.preprocess.radon import ridgelet
from cervibench.stages.sample import Outcome, Sample


def four_kinds(
    sample: Sample,
    prime: int,
    wavelet: str,
    wavelet_levels: int,
    directions: int,
    features_from: str,
    levels: int,
    moment_order: int,
) -> Outcome:
    enhanced = sample.gray("ahe")
    transform = ridgelet(enhanced, prime, wavelet, wavelet_levels)
    gray = enhanced if features_from == "enhanced" else sample.gray("coefficients")
    return Outcome(
        {
            "glrlm": [value for angle in (0, 45, 90, 135) for value in glrlm(gray, levels, angle).values()],
            "ridgelet": band_statistics(transform.bands, transform.angles, directions),
            "legendre": legendre_moments(gray, moment_order),
            "hu": hu_moments(gray),
            "eltp": eltp(gray),
        }
    )
