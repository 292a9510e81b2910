"""The report on judges' performance and agreement."""

from collections.abc import Mapping, Sequence
from typing import Any

from projects.wording import counted
from scoring.analyses.agreement import tables as agreement_tables
from scoring.analyses.agreement.data import VERDICTS
from scoring.analyses.agreement.report import coefficient_method, lead_chart
from scoring.analyses.judges import method
from scoring.analyses.judges.breakdowns import (
    MEASURES,
    confidence_section,
    crowd_section,
    individuals_section,
)
from scoring.analyses.judges.data import Verdicts, condition_title
from scoring.analyses.sentences import (
    P_COLUMNS,
    contrast_cells,
    corrected_p,
    listed,
    sentences,
    significant,
)
from scoring.reports.figures import number
from scoring.reports.structure import CategoryChart, Column, Note, Report, Section, Series, Table

Conditions = Mapping[str, Any]  # each condition's statistics, by its title


def judges_report(result: dict[str, Any], verdicts: Verdicts, seed: int) -> Report:
    conditions = {condition_title(name): each for name, each in result["conditions"].items()}
    scored = {name: each for name, each in conditions.items() if each["accuracy"]["n"]}
    sections = [_agreement(conditions)]
    for key, results in result["ratings"].items():
        sections += [_rating_agreement(verdicts.ratings[key].prompt, results)] if results else []
    if scored:
        sections = [
            _accuracy(conditions),
            *_differences(result),
            *sections,
            *crowd_section(scored),
            *confidence_section(scored),
            individuals_section(scored),
        ]
    return Report(
        title="Judges' performance and agreement",
        summary=_summary(scored),
        notes=method.cautions(result, verdicts),
        sections=sections,
        method=_method(result, verdicts, conditions, seed),
    )


def _summary(conditions: Conditions) -> str:
    if not conditions:
        return "No judged clip has a known truth, so only agreement can be reported."
    accuracies = {name.lower(): each["accuracy"] for name, each in conditions.items()}
    figures = listed(
        f"{number(each['value'], 'percent')} with {name}" for name, each in accuracies.items()
    )
    above = [name for name, each in accuracies.items() if (each["low"] or 0) > 0.5]
    below = [name for name, each in accuracies.items() if (each["high"] or 1) < 0.5]
    return sentences(
        f"The judges' accuracy was {figures}.",
        f"The 95% interval lies above 50% for {listed(above)}." if above else "",
        f"The 95% interval lies below 50% for {listed(below)}." if below else "",
        "" if above or below else "None of these can be told apart from guessing (50%).",
    )


def _accuracy(conditions: Conditions) -> Section:
    def series(name: str, key: str) -> Series:
        return Series(name, [each[key] for each in conditions.values()])

    def table(title: str, keys: Sequence[str], note: str) -> Table:
        columns = [Column("Condition"), *(MEASURES[key] for key in keys)]
        rows = [[name, *(each[key] for key in keys)] for name, each in conditions.items()]
        return Table(title, columns, rows, note)

    leaning = [
        f"{name.lower()} ({number(each['truth_bias']['value'], 'percent')} of judgments)"
        for name, each in conditions.items()
        if (each["criterion"]["low"] or 0) > 0
    ]
    return Section(
        "Accuracy and bias",
        f"Judges leaned towards saying truthful with {listed(leaning)}, which raises accuracy on "
        "truths and lowers it on lies."
        if leaning
        else "Lies and truths are shown apart, since a bias helps on one and hurts on the other.",
        notes=_imbalance(conditions),
        charts=[
            CategoryChart(
                "Accuracy in each condition, with 95% intervals",
                list(conditions),
                [
                    series("All clips", "accuracy"),
                    series("Lies", "lie_accuracy"),
                    series("Truths", "truth_accuracy"),
                ],
                axis="Accuracy",
                format="percent",
                limits=(0, 1),
                reference=0.5,
                reference_label="Chance",
            )
        ],
        tables=[
            table(
                "Accuracy in each condition",
                ("accuracy", "lie_accuracy", "truth_accuracy"),
                "n is the number of judgments.",
            ),
            table(
                "Sensitivity and bias in each condition",
                ("d_prime", "criterion", "truth_bias"),
                "A d′ of 0 means that lies and truths were not told apart.",
            ),
        ],
    )


def _imbalance(conditions: Conditions) -> list[Note]:
    shares = [
        each["lie_accuracy"]["n"] / each["accuracy"]["n"]
        for each in conditions.values()
        if each["accuracy"]["n"]
    ]
    lies = max(shares, key=lambda share: abs(share - 0.5))
    text = (
        f"In at least one condition {number(lies, 'percent')} of judgments were of lies, so always "
        f"giving the same answer would score {number(max(lies, 1 - lies), 'percent')}. "
        "d′ is a fairer measure than accuracy here."
    )
    return [Note(text, warning=True)] if abs(lies - 0.5) > 0.1 else []


def _differences(result: dict[str, Any]) -> list[Section]:
    pairs = {
        f"{condition_title(each['first'])} − {condition_title(each['second']).lower()}": each
        for each in result["differences"]
    }
    found = [_gap(each) for each in pairs.values() if significant(each)]
    tests = f"After correcting for {counted(result['tests'], 'test')}"
    summary = (
        f"{tests}, accuracy was higher {'; and '.join(found)}."
        if found
        else f"{tests}, no two conditions differ reliably. That does not show them to be equal: "
        "the intervals say how large a difference remains possible."
    )
    table = Table(
        "Differences in accuracy between conditions, on the clips that they share",
        [Column("Conditions"), Column("Difference", "points"), *P_COLUMNS],
        [[name, *contrast_cells(each)] for name, each in pairs.items()],
        "n is the number of shared clips, each of which counts equally. Intervals are not "
        "corrected for multiple tests.",
    )
    if not result["tests"]:
        summary = "No two conditions can be compared yet."
    return [Section("Differences between conditions", summary, tables=[table])] if pairs else []


def _gap(contrast: Any) -> str:
    names = [condition_title(contrast[side]).lower() for side in ("first", "second")]
    gap = contrast["difference"]["value"]
    better, worse = names if gap > 0 else names[::-1]
    size = number(abs(gap), "points").removeprefix("+")
    return f"with {better} than with {worse}, by {size} points ({corrected_p(contrast)})"


def _agreement(conditions: Conditions) -> Section:
    results = {name: each["agreement"] for name, each in conditions.items()}
    name = agreement_tables.lead_name(results)
    figures = listed(
        f"{number(each[each['lead']]['value'])} with {condition.lower()}"
        for condition, each in results.items()
    )
    return Section(
        "Agreement between judges",
        f"{name} was {figures}. It is 0 when judges agree only as often as chance would have it, "
        "and 1 when they always agree. Judges can agree and be wrong together.",
        notes=agreement_tables.skew_notes(results),
        charts=lead_chart(results),
        tables=[agreement_tables.lead_table(VERDICTS.title, results, None, VERDICTS)],
        details=_agreement_details(results),
    )


def _agreement_details(results: Conditions) -> list[Section]:
    labels = [
        table
        for name, each in results.items()
        if "labels" in each
        for table in agreement_tables.variable_section(name, each, VERDICTS).tables
    ]
    others = agreement_tables.other_coefficients(results, None, VERDICTS)
    return [*others, Section("Answers given, and confusions", tables=labels)] if labels else others


def _rating_agreement(prompt: str, by_condition: Mapping[str, Any]) -> Section:
    results = {condition_title(name): each for name, each in by_condition.items()}
    title = f"Agreement between judges on “{prompt}”"
    return Section(
        title,
        tables=[agreement_tables.lead_table(title, results, None, VERDICTS)],
        method=coefficient_method(results, VERDICTS),
        details=_agreement_details(results),
    )


def _method(result: dict[str, Any], verdicts: Verdicts, conditions: Conditions, seed: int) -> str:
    analysis = sentences(
        "Sensitivity (d′) and criterion (c) were computed from the pooled hit and false-alarm "
        "rates, with a lie as the signal and the log-linear correction (Hautus, 1995).",
        method.intervals(result, seed),
        "Conditions were compared on the clips that they share, with two-sided p-values corrected "
        f"for {counted(result['tests'], 'test')} by Holm's (1979) method."
        if result["tests"]
        else "",
        coefficient_method(
            {name: each["agreement"] for name, each in conditions.items()}, VERDICTS
        ),
        "Intervals of agreement resample speakers and treat the judges as fixed.",
    )
    return f"{method.sample(result, verdicts)}\n\n{analysis}"
