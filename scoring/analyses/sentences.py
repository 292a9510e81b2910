"""Small pieces of the sentences in reports."""

from collections.abc import Iterable

from scoring.reports.figures import number
from scoring.reports.structure import Cell, Column, Undefined
from scoring.stats.estimate import MOST_UNITS, Contrast

P_COLUMNS = (Column("p", "p"), Column("p (Holm)", "p"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(parts: Iterable[str], most: int = 12, joint: str = "and") -> str:
    """`a, b and c`."""
    names = list(parts)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def in_blocks(count: int, units: str, most: int = MOST_UNITS) -> str:
    """What a bootstrap did with so many units, if it gave them no weights of their own."""
    dealt = f"For the bootstrap, the {units} were dealt at random into {most:,} blocks."
    return dealt if count > most else ""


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
