"""Small pieces of the sentences in reports."""

from collections.abc import Iterable

from scoring.reports.figures import number
from scoring.reports.structure import Cell, Column, Undefined
from scoring.stats.estimate import Contrast

P_COLUMNS = (Column("p", "p"), Column("p (Holm)", "p"))


def listed(parts: Iterable[str], most: int = 12, joint: str = "and") -> str:
    """`a, b and c`."""
    names = list(parts)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def significant(contrast: Contrast) -> bool:
    p = contrast.get("p_holm")
    return p is not None and p < 0.05


def corrected_p(contrast: Contrast) -> str:
    shown = number(contrast.get("p_holm"), "p")
    return f"corrected p {shown if shown.startswith('<') else f'= {shown}'}"


def contrast_cells(contrast: Contrast) -> list[Cell]:
    """The difference, its p and its corrected p."""
    missing = Undefined(contrast["difference"].get("reason", ""))
    p_values = (contrast["p"], contrast.get("p_holm"))
    return [contrast["difference"], *(missing if p is None else p for p in p_values)]
