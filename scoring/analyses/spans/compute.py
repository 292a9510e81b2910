"""Agreement on time spans, and its report."""

from typing import Any

from projects.wording import counted
from scoring.analyses.agreement.report import agreement_chart
from scoring.analyses.findings import Findings
from scoring.analyses.sentences import sentences
from scoring.analyses.spans.kind import TITLE, Marked
from scoring.progress import Progress
from scoring.reports.figures import number, phrase
from scoring.reports.structure import (
    CategoryChart,
    Cell,
    Column,
    Format,
    Note,
    Report,
    Section,
    Table,
    Undefined,
)
from scoring.stats.spans import span_agreement

Tiers = dict[str, dict[str, Any]]

_BY_TIME = {
    "shared_clips": Column("Shared clips", "count"),
    "time_kappa": Column("κ over time"),
    "time_agreement": Column("Agreement, all time", "percent"),
    "marked_agreement": Column("Agreement, marked time", "percent"),
    "label_kappa": Column("κ of labels"),
}
_BY_SPAN = {
    "spans": Column("Spans", "count"),
    "matched": Column("Matched", "percent"),
    "matched_alike": Column("Matched, same label", "percent"),
    "event_kappa": Column("κ over spans"),
    "median_start_gap_ms": Column("Start gap (ms)", "count"),
    "median_end_gap_ms": Column("End gap (ms)", "count"),
}


def compute(marked: Marked, parameters: dict[str, Any], progress: Progress) -> Findings:
    overlap, seed = parameters["overlap"], parameters["seed"]
    result = span_agreement(
        marked.tiers, marked.lengths, overlap / 100, seed, marked.speakers, progress
    )
    result["warnings"] = list(marked.warnings)
    tiers = result["tiers"]
    rule = f"Two spans match when they share at least {overlap}% of the longer one."
    report = Report(
        TITLE,
        _summary(tiers, len(marked.lengths)),
        notes=[Note(warning, warning=True) for warning in marked.warnings],
        sections=[
            Section(
                "By time",
                "Each millisecond counts once, so there is no window to choose. Where gestures are "
                "rare, most of the agreement over all time is on the stretches that nobody marked.",
                charts=_chart(tiers, "time_kappa", "κ over time", "decimal"),
                tables=[_table("Agreement by time", tiers, _BY_TIME)],
            ),
            Section(
                "By span",
                f"{rule} A short gesture counts as much as a long one. A gap is the median "
                "distance between the edges of matching spans.",
                charts=_chart(
                    tiers, "matched_alike", "Spans matched with the same label", "percent"
                ),
                tables=[_table(f"Agreement by span, at {overlap}% overlap", tiers, _BY_SPAN)],
            ),
        ],
        method=_method(result, marked, rule, seed),
    )
    return Findings(result, report)


def _table(title: str, tiers: Tiers, columns: dict[str, Column]) -> Table:
    def cell(value: Any) -> Cell:
        return Undefined("No spans match.") if value is None else value

    rows = [[name, *(cell(tier[key]) for key in columns)] for name, tier in tiers.items()]
    return Table(title, [Column("Category"), *columns.values()], rows)


def _chart(tiers: Tiers, key: str, name: str, format: Format) -> list[CategoryChart]:
    return agreement_chart(name, {title: tier[key] for title, tier in tiers.items()}, format)


def _summary(tiers: Tiers, clips: int) -> str:
    return sentences(
        f"Annotators marked spans on {counted(clips, 'shared clip')}.",
        _range(tiers, "time_kappa", "κ over time", "decimal"),
        _range(tiers, "matched_alike", "The share of spans matched with the same label", "percent"),
    )


def _range(tiers: Tiers, key: str, name: str, format: Format) -> str:
    defined = [tier for tier in tiers if tiers[tier][key]["value"] is not None]
    defined.sort(key=lambda tier: tiers[tier][key]["value"])
    if not defined:
        return f"{name} is undefined."
    if len(defined) == 1:
        return f"{name} was {phrase(tiers[defined[0]][key], format)} for {defined[0]}."
    low, high = (
        f"{number(tiers[x][key]['value'], format)} for {x}" for x in (defined[0], defined[-1])
    )
    return f"{name} ran from {low} to {high}."


def _method(result: dict[str, Any], marked: Marked, rule: str, seed: int) -> str:
    raters = {rater for tier in result["tiers"].values() for rater in tier["raters"]}
    clips = len(marked.lengths)
    unit = "speakers" if len(set(marked.speakers.values())) < clips else "clips"
    return sentences(
        f"{counted(len(raters), 'annotator')} marked spans on {counted(clips, 'shared clip')}.",
        "Agreement by time is Cohen's (1960) κ on the exact durations of every pair of labels, "
        "with “no span” as a label, so that it depends on no sampling window.",
        f"For agreement by span, a span can match only one other. {rule} κ over spans treats "
        "spans that neither annotator marked as a structural zero, as in Holle and Rein's "
        "modified κ.",
        "With more than two annotators, every pair on a clip counts, and the pairs share the "
        "clip's weight."
        if len(raters) > 2
        else "",
        f"95% confidence intervals come from a Bayesian bootstrap over {unit} "
        f"({result['resamples']:,} resamples, seed {seed}), widened for small samples.",
        *marked.warnings,
    )
