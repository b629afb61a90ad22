"""How far a share measured on a sample can be trusted."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(hits: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval of `hits / total`. With no trials, anything from 0 to 1 is possible."""
    if not 0 <= hits <= total:
        raise ValueError(f"hits must lie between 0 and total, but is {hits} of {total}.")
    if not total:
        return 0.0, 1.0
    centre = hits + _Z**2 / 2
    reach = _Z * sqrt(hits * (total - hits) / total + _Z**2 / 4)
    # Rounding would leave the ends a hair off 0 and 1.
    low = (centre - reach) / (total + _Z**2) if hits else 0.0
    high = (centre + reach) / (total + _Z**2) if hits < total else 1.0
    return low, high
