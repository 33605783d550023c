"""Numbers as they are printed."""

import math

SMALLEST_P = 0.001
NOISE = 1e-9  # what is left of a difference between equal numbers


def number_text(value: object) -> str:
    """Rates have three decimals. What is no number stands in words."""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "unbounded"
    if abs(value) >= 100:
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.1f}"
    if abs(value) < NOISE:
        return "0.000"
    # With more decimals if need be, so that an interval which leaves out zero is seen to.
    decimals = 3 if abs(value) >= 0.001 else -math.floor(math.log10(abs(value)))
    return f"{value:.{decimals}f}"


def rounded(value: float, signed: bool = False) -> str:
    """For print, with a true minus sign."""
    text = number_text(float(value)).replace("-", "−")
    return f"+{text}" if signed and value >= NOISE else text


def p_text(p: float) -> str:
    return f"< {SMALLEST_P}" if p < SMALLEST_P else rounded(p)
