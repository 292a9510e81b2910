"""The humans-versus-machine report."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from projects.wording import counted
from scoring.analyses.judges import method
from scoring.analyses.judges.breakdowns import accuracy_table
from scoring.analyses.judges.data import Verdicts, condition_title
from scoring.analyses.machine_transcripts import notes_on_transcripts
from scoring.analyses.sentences import P_COLUMNS, contrast_cells, listed, sentences, significant
from scoring.analyses.versus.clips import clip_sections
from scoring.analyses.versus.data import Contest
from scoring.reports.figures import number
from scoring.reports.structure import (
    CategoryChart,
    Cell,
    Column,
    Note,
    Report,
    Section,
    Series,
    Table,
)
from scoring.stats.performance import MOST_LISTED

Conditions = Mapping[str, Any]  # each condition's statistics, by its title

_HUMANS = {"average_judge": "Average judge", "majority_vote": "Majority vote"}
_MOST_JUDGES_INLINE = 12
NO_MODEL = "No model"
UNTESTED = "There are too few judgments to test any difference."


def versus_report(result: dict[str, Any], contest: Contest, seed: int) -> Report:
    verdicts = contest.verdicts
    conditions = {condition_title(name): each for name, each in result["conditions"].items()}
    paired = {name: each for name, each in conditions.items() if each["machine"]}
    sections = [_accuracy(conditions)]
    if paired:
        sections += [_differences(paired, result["tests"]), *clip_sections(paired)]
    return Report(
        title="Humans versus machine",
        summary=_summary(conditions, paired, result["tests"]),
        notes=[*_model_notes(paired, contest), *method.cautions(result, verdicts)],
        sections=[*sections, _models(conditions)],
        method=_method(result, verdicts, conditions, seed),
    )


def _summary(conditions: Conditions, paired: Conditions, tests: int) -> str:
    if not paired:
        return "No condition has a classifier yet, so only the judges' accuracy is shown."
    scores = "; ".join(
        f"{number(each['machine']['value'], 'percent')} against "
        f"{number(each['average_judge']['value'], 'percent')} with {name.lower()}"
        for name, each in paired.items()
    )
    clear = {
        name.lower(): each["versus_average_judge"]["difference"]["value"] > 0
        for name, each in paired.items()
        if significant(each["versus_average_judge"])
    }
    findings = [
        f"reliably {word} with {listed(names)}"
        for word, sign in (("better", True), ("worse", False))
        if (names := [name for name in clear if clear[name] == sign])
    ]
    finding = f"it was {listed(findings)}" if findings else "none of these differences is reliable"
    unpaired = listed(name.lower() for name in conditions if name not in paired)
    return sentences(
        f"Against the average judge on the same clips, the classifier scored {scores}.",
        f"After correcting for multiple tests, {finding}." if tests else UNTESTED,
        unpaired and f"There is no classifier for {unpaired}.",
    )


def _model_notes(paired: Conditions, contest: Contest) -> list[Note]:
    notes, other_runs = [], contest.other_runs
    if coded := [name.lower() for name, each in paired.items() if each["model"]["reads_codes"]]:
        text = (
            f"For {listed(coded)}, the classifier reads the project’s gesture codes, not the "
            "video itself. It is not a fully automatic system."
        )
        notes += [Note(text, warning=True), *contest.notes_on_codes]
    if any(each["model"]["reads_transcripts"] for each in paired.values()):
        notes += notes_on_transcripts(contest.dataset)
    for name, each in paired.items():
        notes += [Note(f"{name}: {text}", warning=True) for text in each["model"]["warnings"]]
    if other_runs and paired:
        text = (
            f"This project has {counted(other_runs, 'other training run')}. Choosing among runs "
            "after seeing their results would flatter the machine."
        )
        notes.append(Note(text))
    return notes


def _accuracy(conditions: Conditions) -> Section:
    judges = accuracy_table(
        "Accuracy of each judge and of the classifier",
        {"judge": "Rater"},
        {name: each["per_judge"] for name, each in conditions.items()},
        "Where a condition has a classifier, every figure is for the clips that it scored. "
        "n counts a judge's clips, the average judge's judgments, and otherwise clips.",
    )
    rows: list[list[Cell]] = [
        *([title, *(each[key] for each in conditions.values())] for key, title in _HUMANS.items()),
        ["Classifier", *(each["machine"] or NO_MODEL for each in conditions.values())],
    ]
    everyone = replace(judges, rows=[*judges.rows, *rows])
    inline = len(judges.rows) <= _MOST_JUDGES_INLINE
    brief = replace(judges, title="Accuracy of the judges and of the classifier", rows=rows)
    chart = CategoryChart(
        "Accuracy of the judges and of the classifier, with 95% intervals",
        list(conditions),
        [
            Series(title, [each[key] for each in conditions.values()])
            for key, title in (_HUMANS | {"machine": "Classifier"}).items()
        ],
        axis="Accuracy",
        format="percent",
        limits=(0, 1),
        reference=0.5,
        reference_label="Chance",
    )
    return Section(
        "Accuracy",
        sentences(
            "Each condition is paired with a classifier that is restricted to the same modality.",
            "" if judges.rows else f"Above {MOST_LISTED:,}, judges are not listed one by one.",
        ),
        charts=[chart],
        tables=[everyone if inline else brief],
        details=[]
        if inline
        else [Section("Each judge", tables=[replace(everyone, rows=[*rows, *judges.rows])])],
    )


def _differences(paired: Conditions, tests: int) -> Section:
    contrasts = [
        (name, title, each[f"versus_{key}"])
        for name, each in paired.items()
        for key, title in _HUMANS.items()
    ]
    found = [
        f"the {title.lower()} with {listed(names)}"
        for title in _HUMANS.values()
        if (
            names := [
                n.lower() for n, against, c in contrasts if against == title and significant(c)
            ]
        )
    ]
    after = f"After correcting for {counted(tests, 'test')}"
    summary = (
        f"{after}, the classifier differs reliably from {', and from '.join(found)}."
        if found
        else f"{after}, no difference is reliable. That does not show people and the classifier "
        "to be equal: the intervals say how large a difference remains possible."
    )
    return Section(
        "Differences",
        summary if tests else UNTESTED,
        tables=[
            Table(
                "The classifier against the judges",
                [
                    Column("Condition"),
                    Column("Against"),
                    Column("Difference", "points"),
                    *P_COLUMNS,
                ],
                [[name, title, *contrast_cells(each)] for name, title, each in contrasts],
                "A positive difference favours the classifier. n is the number of clips. Intervals "
                "are not corrected for multiple tests.",
            )
        ],
    )


def _models(conditions: Conditions) -> Section:
    rows: list[list[Cell]] = [
        [
            name,
            each["model"]["title"],
            each["model"]["reads"],
            each["clips"],
            each["clips_without_prediction"],
        ]
        if each["machine"]
        else [name, NO_MODEL, each["no_model"], None, None]
        for name, each in conditions.items()
    ]
    titles = ("Condition", "Classifier", "What it reads", "Clips compared", "Clips not scored")
    table = Table("The classifier paired with each condition", [*map(Column, titles)], rows)
    return Section("The classifiers", tables=[table])


def _method(result: dict[str, Any], verdicts: Verdicts, conditions: Conditions, seed: int) -> str:
    pairings = "; ".join(
        f"{name.lower()} with {each['model']['reads']} ({each['model']['title'].lower()}, "
        f"{counted(each['clips'], 'clip')})"
        for name, each in conditions.items()
        if each["machine"]
    )
    unpaired = [name.lower() for name, each in conditions.items() if not each["machine"]]
    fitting = dict.fromkeys(c["model"]["method"] for c in conditions.values() if c["machine"])
    classifiers = sentences(
        f"Each condition was paired with a classifier restricted to its modality: {pairings}. Only "
        "held-out predictions were used, and judges were scored on the same clips."
        if pairings
        else "",
        *fitting,
        f"No classifier was available for {listed(unpaired)}." if unpaired else "",
    )
    analysis = sentences(
        "The average judge's accuracy is the mean over clips of the share of correct judgments. "
        "A tied majority vote counts as half correct.",
        method.intervals(result, seed),
        "The classifier's predictions were held fixed, so intervals leave out the variation that "
        "retraining would add. Two-sided p-values were corrected for "
        f"{counted(result['tests'], 'test')} by Holm's (1979) method. The project held "
        f"{counted(result['other_runs'], 'other training run')} at the time."
        if pairings
        else "",
    )
    return "\n\n".join([method.sample(result, verdicts), classifiers, analysis])
