"""Where one picture would lie on another if it were a copy, judged from their signatures alone."""

from collections.abc import Iterator

import cv2
import numpy as np

from cervibench.arrays import Array

MATCHES, MIN_MATCHES = 20, 4
MATCHES_OF_A_LOGO = 6
PLACE_TOLERANCE = 6  # in 255ths of a side
MIN_OVERLAP = 0.3
SIMILAR_THUMBNAIL = 0.4


def placements(one: Array, other: Array) -> Iterator[Array]:
    """Affine maps from one record's unit square to the other's, under which both landmarks and thumbnails agree."""
    sources, targets = _matched_places(one, other)
    while len(sources) >= MIN_MATCHES:
        placement, inliers = cv2.estimateAffine2D(
            sources, targets, ransacReprojThreshold=PLACE_TOLERANCE / 255, maxIters=200, refineIters=3
        )
        if placement is None or inliers.sum() < MIN_MATCHES:
            return
        keeps_area = MIN_OVERLAP < abs(np.linalg.det(placement[:, :2])) < 1 / MIN_OVERLAP
        if keeps_area and _thumbnail_likeness(one["thumbnail"], other["thumbnail"], placement) > SIMILAR_THUMBNAIL:
            yield placement

        # A shared caption or logo can outvote the picture, whose placement is then among the other matches.
        if inliers.sum() < MATCHES_OF_A_LOGO:
            return
        others = inliers.ravel() == 0
        sources, targets = sources[others], targets[others]


def _matched_places(one: Array, other: Array) -> tuple[Array, Array]:
    """The places of the landmarks that are each other's best match. A spot that several views hold counts once."""
    looks = (record["looks"][: record["count"]].astype(np.float32) for record in (one, other))
    matches = cv2.BFMatcher(cv2.NORM_L2SQR, crossCheck=True).match(*looks)
    sources, targets = one["places"].tolist(), other["places"].tolist()

    spot = 2 * PLACE_TOLERANCE
    by_spot: dict[tuple[int, int], list[int]] = {}
    for match in sorted(matches, key=lambda match: match.distance):
        x, y = sources[match.queryIdx]
        by_spot.setdefault((x // spot, y // spot), [x, y, *targets[match.trainIdx]])
    places = np.array(list(by_spot.values())[:MATCHES], np.float32) / 255
    return places[:, :2].copy(), places[:, 2:].copy()


def _thumbnail_likeness(one: Array, other: Array, placement: Array) -> float:
    """The correlation where both have detail."""
    laid = warped(other.astype(np.float32), in_pixels(placement, one.shape, other.shape), one.shape)
    both = (one != 0) & (laid != 0)
    first, second = one[both].astype(np.float64), laid[both].astype(np.float64)
    return float(np.sum(first * second) / np.sqrt(np.sum(first**2) * np.sum(second**2) + 1e-9))


def in_pixels(placement: Array, source: tuple[int, ...], target: tuple[int, ...]) -> Array:
    """A map between unit squares as one between the pixel centres of two shapes."""
    target_size = np.array(target[::-1])
    linear = target_size[:, None] * placement[:, :2] / source[::-1]
    shift = target_size * placement[:, 2] + linear.sum(axis=1) / 2 - 0.5
    return np.column_stack([linear, shift]).astype(np.float32)


def warped(plane: Array, warp: Array, shape: tuple[int, ...]) -> Array:
    """The plane's value where the warp takes each pixel of `shape`, and zero outside it."""
    return cv2.warpAffine(plane, warp, shape[::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
