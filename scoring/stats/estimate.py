from typing import NotRequired, TypedDict


class Estimate(TypedDict):
    """A figure with its n, its 95% interval and the name of its definition.

    `reason` says why `value`, or only its interval, is undefined.
    """

    value: float | None
    low: float | None
    high: float | None
    n: int
    definition: str
    reason: NotRequired[str]


class Contrast(TypedDict):
    """A difference, and the two-sided p of its being zero before and after Holm's correction."""

    difference: Estimate
    p: float | None
    p_holm: NotRequired[float | None]


def undefined(definition: str, n: int, reason: str) -> Estimate:
    return Estimate(value=None, low=None, high=None, n=n, definition=definition, reason=reason)


def without_interval(definition: str, n: int, value: float, reason: str) -> Estimate:
    return Estimate(
        value=float(value), low=None, high=None, n=n, definition=definition, reason=reason
    )


def bounded(definition: str, n: int, value: float, low: float, high: float) -> Estimate:
    """Rounding error must not leave a value outside its own interval."""
    low, high = min(low, value), max(high, value)
    return Estimate(
        value=float(value), low=float(low), high=float(high), n=n, definition=definition
    )
