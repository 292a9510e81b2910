"""Simulates a planned study and reports its precision and power."""

from dataclasses import fields
from typing import Any

from projects.wording import counted
from scoring.analyses.findings import Findings
from scoring.analyses.sentences import sentences
from scoring.progress import Progress
from scoring.reports.figures import number
from scoring.reports.structure import (
    CategoryChart,
    Column,
    Note,
    Report,
    Section,
    Series,
    Table,
)
from scoring.stats.plan import DESIGNS, Plan
from scoring.stats.planning import planning

_ENOUGH_POWER = 0.8


def compute(plan: Plan, parameters: dict[str, Any], progress: Progress) -> Findings:
    result = planning(plan, parameters["simulations"], parameters["seed"], progress)
    comparisons = {"conditions": "Between two conditions", "machine": "Classifier against judges"}
    if plan.conditions == 1:
        del comparisons["conditions"]
    scenarios = result["scenarios"]
    report = Report(
        title="Planning: precision and power",
        summary=_summary(plan, scenarios[0]),
        notes=[
            Note(
                "These figures come from simulated judges and clips. They depend on how much "
                "speakers, clips and judges are assumed to differ, which the settings can change."
            )
        ],
        sections=[_power(plan, scenarios, comparisons), _precision(scenarios, comparisons)],
        method=_method(plan, result, parameters["seed"]),
    )
    return Findings(result, report)


def _points(share: float | None) -> str:
    return number(share, "points").removeprefix("+")


def _summary(plan: Plan, planned: dict[str, Any]) -> str:
    powers = [
        f"{number(planned[key]['value'], 'percent')} {words}"
        for key, words in (
            ("conditions_power", "between two conditions"),
            ("machine_power", "between a classifier and the average judge"),
        )
        if planned[key]["value"] is not None
    ]
    return sentences(
        f"With {counted(plan.judges, 'judge')} and {counted(plan.clips, 'clip')} from "
        f"{counted(plan.speakers, 'speaker')}, expect to know accuracy in one condition to within "
        f"±{_points(planned['accuracy_margin']['value'])} percentage points.",
        f"The power to detect a difference of {_points(plan.difference)} points is "
        f"{' and '.join(powers)}."
        if powers
        else "",
    )


def _power(plan: Plan, scenarios: list[Any], comparisons: dict[str, str]) -> Section:
    title = f"Power to detect a difference of {_points(plan.difference)} percentage points"
    return Section(
        "Power",
        "Power is the chance that the study finds the difference if it is really there. "
        "80% is the usual aim.",
        charts=[
            CategoryChart(
                title,
                [each["name"] for each in scenarios],
                [
                    Series(name, [each[f"{key}_power"] for each in scenarios])
                    for key, name in comparisons.items()
                ],
                axis="Power",
                format="percent",
                limits=(0, 1),
                reference=_ENOUGH_POWER,
                reference_label="Usual aim",
            )
        ],
        tables=[
            Table(
                title,
                [
                    *map(Column, ("Study", "Judges", "Clips", "Judgments")),
                    *(Column(name, "percent") for name in comparisons.values()),
                ],
                [
                    [each[key] for key in ("name", "judges", "clips", "judgments")]
                    + [each[f"{key}_power"] for key in comparisons]
                    for each in scenarios
                ],
                "n is the number of simulated studies.",
            )
        ],
    )


def _precision(scenarios: list[Any], comparisons: dict[str, str]) -> Section:
    margins = {"accuracy": "Accuracy in one condition", **comparisons}
    first, *doubled = (each["accuracy_margin"]["value"] or 1 for each in scenarios)
    better = "judges" if doubled[0] < doubled[1] else "clips and speakers"
    return Section(
        "Precision",
        f"Doubling the {better} narrows the interval of accuracy more, from ±{_points(first)} to "
        f"±{_points(min(doubled))} points.",
        tables=[
            Table(
                "Expected margin of error (half the width of the 95% interval)",
                [Column("Study"), *(Column(name, "percent") for name in margins.values())],
                [[each["name"], *(each[f"{key}_margin"] for key in margins)] for each in scenarios],
            )
        ],
    )


def _method(plan: Plan, result: dict[str, Any], seed: int) -> str:
    spreads = ", ".join(
        f"{each.name.removesuffix('_spread').replace('_', ' ')} {getattr(plan, each.name):g}"
        for each in fields(plan)
        if each.name.endswith("_spread")
    )
    tests = result["tests"]
    return sentences(
        f"Power was estimated from {result['simulations']:,} simulated studies (seed {seed}) of "
        f"{counted(plan.judges, 'judge')}, each judging {plan.seen:,} of "
        f"{counted(plan.clips, 'clip')} from {counted(plan.speakers, 'speaker')}, with "
        f"{counted(plan.conditions, 'condition')} ({DESIGNS[plan.design].lower()}).",
        "Half the speakers always lied and the rest never did. Verdicts followed a probit model "
        f"with unit trial noise and these standard deviations: {spreads}.",
        f"True accuracy was {number(plan.accuracy, 'percent')}, against "
        f"{number(plan.accuracy + plan.difference, 'percent')} for the better condition and for a "
        "classifier whose errors were unrelated to the judges'.",
        "Each study was analysed with the crossed bootstrap over judges and speakers, in two-sided "
        "tests at the strictest step of Holm's correction:",
        f".05/{tests['conditions']} between conditions and" if tests["conditions"] else "",
        f".05/{tests['machine']} for the classifier.",
    )
