"""A report, or any part of one, to and from what JSON can hold."""

import math
import re
from dataclasses import is_dataclass
from typing import Any

from scoring.reports import structure
from scoring.reports.outlines import Long

PARTS: dict[str, Any] = {name: part for name, part in vars(structure).items() if is_dataclass(part)}
# XML, and so DOCX and SVG, cannot hold these; PostgreSQL refuses NUL in JSON.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def to_data(part: Any) -> Any:
    """Also makes NumPy values plain, text printable, and NaN or infinity null."""
    if part is None or type(part) in (int, bool):
        return part
    if isinstance(part, str):
        return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", str(part))
    if isinstance(part, float):
        return float(part) if math.isfinite(part) else None
    if isinstance(part, list | tuple | range):
        return [to_data(each) for each in part]
    if isinstance(part, dict):
        return {to_data(str(key)): to_data(each) for key, each in part.items()}
    if isinstance(part, structure.Table):
        rows = [[_never_nan(cell) for cell in row] for row in part.rows]
        return {"type": "Table", **to_data(vars(part) | {"rows": rows})}
    if is_dataclass(part):
        return {"type": type(part).__name__, **to_data(vars(part))}
    return to_data(part.tolist())


def from_data(data: Any) -> Any:
    if isinstance(data, Long):
        return data.changed(from_data)
    if isinstance(data, list):
        return [from_data(each) for each in data]
    if isinstance(data, dict) and "type" in data:
        fields = {name: from_data(each) for name, each in data.items() if name != "type"}
        return PARTS[data["type"]](**fields)
    return data


def _never_nan(cell: structure.Cell) -> structure.Cell:
    """As null, NaN would pass for an empty cell."""
    figure = cell.figure if isinstance(cell, structure.Formatted) else cell
    if isinstance(figure, float) and not math.isfinite(figure):
        return structure.Undefined("This figure has no finite value for these data.")
    return cell
