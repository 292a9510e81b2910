"""The agreement report and its methods paragraph."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from projects.wording import counted
from scoring.analyses.agreement import tables
from scoring.analyses.agreement.data import Rated, Words
from scoring.analyses.agreement.drift import drift_section
from scoring.analyses.agreement.tables import SHORT_NAMES, Results
from scoring.analyses.sentences import listed, sentences
from scoring.reports.figures import number, phrase
from scoring.reports.structure import CategoryChart, Format, Note, Report, Section, Series
from scoring.stats.estimate import Estimate

_METHODS = {
    "cohen_kappa": "Cohen's κ (Cohen, 1960)",
    "cohen_kappa_quadratic": "Cohen's κ with quadratic weights (Cohen, 1968)",
    "fleiss_kappa": "Fleiss' κ (Fleiss, 1971)",
    "krippendorff_alpha": "Krippendorff's α (Krippendorff, 2011) with the metric of the scale",
    "icc2": "ICC(2,1), the two-way random-effects intraclass correlation for the absolute "
    "agreement of a single rater (Shrout & Fleiss, 1979)",
}
_MOST_CHARTED = 40


def agreement_report(result: dict[str, Any], rated: Rated, seed: int) -> Report:
    results, macro, words = result["variables"], result["macro_average"], rated.words
    sections = [
        Section(
            f"Agreement per {words.variable}" if len(results) > 1 else "Agreement",
            f"{tables.lead_name(results)} is 0 when {words.rater}s agree only as often as chance "
            "would have it, and 1 when they always agree.",
            notes=tables.skew_notes(results),
            charts=lead_chart(results),
            tables=[tables.lead_table(words.title, results, macro, words)],
            details=tables.other_coefficients(results, macro, words),
        )
    ]
    if "drift" in result:
        sections.append(drift_section(result["drift"], rated))
    labelled = [
        tables.variable_section(name, each, words)
        for name, each in results.items()
        if "labels" in each
    ]
    summary = f"How often each label was used, and which ones the {words.rater}s confused."
    if len(results) == len(labelled) == 1:
        sections.append(Section("Labels and confusions", summary, tables=labelled[0].tables))
    elif labelled:
        sections.append(Section("Labels and confusions", summary, details=labelled))
    for name, machine in result["machine_raters"].items():
        sections.append(_machine_section(name, machine, words))
    return Report(
        title=words.title,
        summary=_summary(result, words),
        notes=[Note(warning, warning=True) for warning in rated.warnings],
        sections=sections,
        method=_method(result, rated, seed),
    )


def lead_chart(results: Results) -> list[CategoryChart]:
    leads = {name: each[each["lead"]] for name, each in results.items()}
    charts = agreement_chart(tables.lead_name(results), leads)
    return [replace(chart, reference=0, reference_label="Chance") for chart in charts]


def agreement_chart(
    name: str, estimates: Mapping[str, Estimate], format: Format = "decimal"
) -> list[CategoryChart]:
    """One coefficient for each variable, or no chart where that would not help."""
    values = list(estimates.values())
    lows = [each["low"] or each["value"] for each in values if each["value"] is not None]
    if not lows or not 1 < len(values) <= _MOST_CHARTED:
        return []
    series, limits = [Series(name, values)], (min(0, *lows) - 0.05, 1.02)
    title = f"{name}, with 95% intervals"
    return [CategoryChart(title, list(estimates), series, name, format, limits=limits)]


def coefficient_method(results: Results, words: Words) -> str:
    by_lead: dict[str, list[str]] = {}
    for name, each in results.items():
        by_lead.setdefault(each["lead"], []).append(name)
    used = "; ".join(
        _METHODS[lead] + (f" for {listed(names)}" if len(by_lead) > 1 else "")
        for lead, names in by_lead.items()
    )
    return sentences(
        f"Observed agreement is the share of agreeing pairs of {words.rater}s, averaged over "
        f"{words.item}s."
        if any(each["scale"] != "interval" for each in results.values())
        else "",
        f"Agreement beyond chance was measured with {used}.",
        f"Where the number of ratings differs between {words.item}s, Fleiss' κ takes Gwet's (2008) "
        f"form, in which {words.item}s rated once inform only the estimate of chance."
        if any(
            each["lead"] == "fleiss_kappa" and each["ratings"] != each["items"] * each["raters"]
            for each in results.values()
        )
        else "",
    )


def _summary(result: dict[str, Any], words: Words) -> str:
    results, macro = result["variables"], result["macro_average"]
    shared = max(each["shared_items"] for each in results.values())
    if not shared:
        return f"No {words.item} has been rated by two {words.rater}s, so agreement is undefined."
    defined = sorted(
        (each[each["lead"]]["value"], name)
        for name, each in results.items()
        if each[each["lead"]]["value"] is not None
    )
    extremes = ""
    if len(defined) > 1 and defined[0][0] < defined[-1][0]:
        (low, worst), (high, best) = defined[0], defined[-1]
        extremes = (
            f"Agreement beyond chance was highest for {best} ({number(high)}) and lowest for "
            f"{worst} ({number(low)})."
        )
    where = f"On the {counted(shared, words.item)} rated more than once"
    if macro:
        where += f", and averaged over {len(macro['variables'])} {words.variables}"
    elif len(results) > 1:
        return sentences(f"{where}, {len(results)} {words.variables} were compared.", extremes)
    main = macro or next(iter(results.values()))
    agreed = (
        f"{words.rater}s agreed {number(main['percent_agreement']['value'], 'percent')} of the time"
    )
    lead = f"{SHORT_NAMES[main['lead']]} was {phrase(main[main['lead']])}"
    findings = [lead] if main.get("scale") == "interval" else [agreed, lead]
    if main["percent_agreement"]["value"] is None:
        findings = [lead]
    return sentences(
        f"{where}, {listed(findings)}.", main[main["lead"]].get("reason", ""), extremes
    )


def _machine_section(name: str, result: dict[str, Any], words: Words) -> Section:
    results, macro = result["variables"], result["macro_average"]
    title = f"Agreement between {name} and people's final codes"
    return Section(
        f"Machine rater: {name}",
        f"These codes are model-labelled, and count in none of the {words.rater}s' figures.",
        notes=tables.skew_notes(results),
        tables=[tables.lead_table(title, results, macro, words)],
    )


def _method(result: dict[str, Any], rated: Rated, seed: int) -> str:
    results, words = result["variables"], rated.words
    shared = sorted({each["shared_items"] for each in results.values()})
    kinds = sorted({each["scale"] for each in results.values()})
    variables = words.variables if len(results) > 1 else words.variable
    undeclared = [
        name
        for name, each in results.items()
        if not each["levels_declared"] and each["scale"] != "interval"
    ]
    unit = f"speakers, drawing each one's {words.item}s together"
    return sentences(
        f"{counted(len(result['raters']), words.rater)} rated "
        f"{counted(result['items'], words.item)} on {len(results)} {listed(kinds)} {variables}; "
        f"{shared[0]:,}{f' to {shared[-1]:,}' if len(shared) > 1 else ''} of the {words.item}s "
        "had two ratings or more.",
        rated.source,
        f"The levels of {listed(undeclared)} were taken to be the values that occur."
        if undeclared
        else "",
        coefficient_method(results, words),
        f"The macro average is the unweighted mean over {words.variables}."
        if result["macro_average"]
        else "",
        f"95% confidence intervals come from a Bayesian bootstrap over "
        f"{unit if result['speakers_drawn_together'] else f'{words.item}s'} "
        f"({result['resamples']:,} resamples, seed {seed}), widened for small samples, and treat "
        f"the {words.rater}s as fixed.",
        f"Intraclass correlations use the {words.item}s rated by every {words.rater} and have F "
        "intervals."
        if kinds != ["nominal"]
        else "",
    )
