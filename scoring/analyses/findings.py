"""What an analysis's compute function is given and returns. Needs no Django."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scoring.analyses.sentences import sentences
from scoring.reports.structure import Report
from scoring.stats.blocks import noting_blocks

Result = dict[str, Any]


@dataclass(frozen=True)
class Predicted:
    """A held-out prediction. `model` tells apart the classifiers of one run."""

    clip: Any  # its primary key
    score: float
    label: str
    model: str = ""


@dataclass(frozen=True)
class Findings:
    result: Result
    report: Report
    predictions: Sequence[Predicted] = ()


def computed(compute: Callable[..., Findings], *given: Any) -> Findings:
    """The methods paragraph gains a sentence if any bootstrap on the way used blocks."""
    with noting_blocks() as used:
        findings = compute(*given)
    method = sentences(findings.report.method, *(each.sentence for each in sorted(used)))
    return replace(findings, report=replace(findings.report, method=method))


def with_warnings(
    result: Result, report: Report, predictions: Sequence[Predicted] = ()
) -> Findings:
    """Whoever reads only the figures, through `--json` or the API, gets the warnings too."""
    warnings = [note.text for note in report.notes if note.warning]
    return Findings(
        {"summary": report.summary, "warnings": warnings, **result}, report, predictions
    )
