"""Numbers as text, the same in every table, chart and sentence."""

import math

from scoring.reports.structure import Format
from scoring.stats.estimate import Estimate

UNDEFINED = "undefined"


def number(value: float | None, format: Format = "decimal") -> str:
    if value is None or not math.isfinite(value):
        return UNDEFINED
    value = float(f"{value:.12g}")  # or arithmetic noise would decide which way a half goes
    match format:
        case "count":
            text = f"{value:z,.0f}"
        case "decimal":
            text = f"{value:z,.2f}"
        case "precise":
            text = f"{value:z,.3f}"
        case "significant":
            decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
            text = f"{value:,.{max(decimals, 0)}f}" if -12 < decimals < 9 else f"{value:.2e}"
        case "percent":
            text = f"{value:z.1%}"
        case "points":
            text = f"{value * 100:+z.1f}"
        case "p":
            text = "< .001" if value < 0.001 else f"{value:.3f}".removeprefix("0")
    return text.replace("-", "−")


def interval(estimate: Estimate, format: Format = "decimal") -> str:
    """`[0.48, 0.75]`, or nothing where the interval is undefined."""
    if estimate["low"] is None or estimate["high"] is None:
        return ""
    return f"[{number(estimate['low'], format)}, {number(estimate['high'], format)}]"


def phrase(estimate: Estimate, format: Format = "decimal") -> str:
    """For a sentence: `0.62 (95% CI [0.48, 0.75])`."""
    value, bounds = number(estimate["value"], format), interval(estimate, format)
    if format == "points" and value != UNDEFINED:
        value += " percentage points"
    return f"{value} (95% CI {bounds})" if bounds else value
