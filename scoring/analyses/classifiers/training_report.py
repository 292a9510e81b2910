"""A training run in words, tables and charts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from projects.wording import counted
from scoring.analyses.classifiers import audit_report
from scoring.analyses.classifiers.voting_report import voting
from scoring.analyses.findings import Result
from scoring.analyses.run_wording import (
    across,
    features_read,
    notes_on_features,
    tested_on,
)
from scoring.analyses.sentences import listed, sentences
from scoring.learning.choices import MODALITIES, MODELS, NETWORKS, Settings
from scoring.reports.figures import phrase
from scoring.reports.structure import CategoryChart, Column, Note, Report, Section, Series, Table

_GRADIENTS = (
    " A network's contributions are its input times its gradient, averaged over its runs. They "
    "leave out punctuation, and need not add up to the score."
)


def in_sentence(model: str) -> str:
    return MODELS[model] if model == "c45" else MODELS[model].lower()


def training_report(
    result: Result, settings: Settings, trained_on: str = "", notes: Sequence[Note] = ()
) -> Report:
    return Report(
        "Classifier",
        across(settings, trained_on)
        + audit_report.headline(result, f"the {in_sentence(result['model'])}"),
        [
            audit_report.performance(result),
            audit_report.baselines(result),
            *voting(result),
            *_rivals(result),
            audit_report.breakdowns(result),
            *([_contributions(result)] if result["contribution_unit"] else []),
            audit_report.each_clip(result),
        ],
        [*notes, *_notes(result, settings), *audit_report.audit_notes(result)],
        _method(result, settings, trained_on),
    )


def imported_report(result: Result, name: str) -> Report:
    notes = [Note("These scores were imported. How they were validated is as their uploader said.")]
    if count := result["without_score"]:
        notes.append(Note(f"Left out for having no score: {counted(count, 'clip')}."))
    if (result["auc"]["high"] or 1) < 0.5:
        reversed_ = (
            "Truths scored higher than lies. Check that the score is the probability of a lie."
        )
        notes.append(Note(reversed_, warning=True))
    return Report(
        "Imported scores",
        audit_report.headline(result, name),
        [
            audit_report.performance(result),
            audit_report.baselines(result),
            audit_report.breakdowns(result),
            audit_report.each_clip(result),
        ],
        [*notes, *audit_report.audit_notes(result)],
        f"The scores that {name} gave to {result['clips']:,} clips ({result['deceptive']:,} "
        f"deceptive) were read from a table. {audit_report.audit_method(result)}",
    )


def _notes(result: Result, settings: Settings) -> Iterator[Note]:
    if (result["auc"]["high"] or 1) < 0.5:
        yield Note(
            "A result below chance is not a cue in reverse. Holding out a speaker leaves the "
            "training clips leaning to the other truth, and a model with nothing to go on follows."
        )
    if result["model"] != settings.model:
        yield Note(f"With this many clips, {in_sentence(result['model'])} is the one recommended.")
    yield from notes_on_features(result)


def _rivals(result: Result) -> Iterator[Section]:
    if not (rows := result["rivals"]):
        return

    def title(row: Result) -> str:
        alone = row["modality"] != "all"
        reads = (
            f"{MODALITIES[row['modality']].title.lower()} alone" if alone else "the same features"
        )
        return f"{MODELS[row['model']]}, {reads}"

    plain = [row for row in rows if (row["model"], row["modality"]) == ("logistic", "all")]
    best = (plain or sorted(rows, key=lambda row: -(row["auc"]["value"] or 0)))[0]
    lead = best["auc_lead"]["difference"]
    standing = "is not reliably better or worse than"
    if lead["low"] is not None and not lead["low"] <= 0 <= lead["high"]:
        standing = "does better than" if lead["value"] > 0 else "does worse than"
    yield Section(
        "Simpler models",
        f"This run {standing} {in_sentence(best['model'])} on {title(best).split(', ')[1]}: "
        f"the difference in AUC is {phrase(lead, 'precise')}.",
        tables=[
            Table(
                "Simpler models on the same folds",
                [
                    Column("Model"),
                    Column("Accuracy", "percent"),
                    Column("AUC", "precise"),
                    Column("Lead in accuracy", "points"),
                    Column("Lead in AUC", "precise"),
                ],
                [
                    [
                        title(row),
                        row["accuracy"],
                        row["auc"],
                        row["accuracy_lead"]["difference"],
                        row["auc_lead"]["difference"],
                    ]
                    for row in rows
                ],
                "A lead is this run's figure minus the row's, on the clips that both scored.",
            )
        ],
    )


def weights_section(title: str, rows: Sequence[Result], axis: str, method: str) -> Section:
    """Features by the size of their contribution, signed by the truth that they point to."""
    if not rows:
        return Section(title, "No feature moved any score.")
    features = [row["feature"] for row in rows]
    sides = f"{axis}: truthful to the left, deceptive to the right"
    signed = [row["size"] * (1 if row["towards"] == "deceptive" else -1) for row in rows]
    leading = listed([f"{row['feature']} (towards {row['towards']})" for row in rows[:3]])
    columns = [Column("Feature"), Column(axis, "precise"), Column("More of it points to")]
    return Section(
        title,
        f"Scores were moved most by {leading}.",
        charts=[CategoryChart(title, features, [Series(axis, signed)], sides, mark="bars")],
        method=method,
        details=[
            Section(
                "The figures behind the chart",
                tables=[
                    Table(title, columns, [[r["feature"], r["size"], r["towards"]] for r in rows])
                ],
            )
        ],
    )


def _contributions(result: Result) -> Section:
    section = weights_section(
        "Feature contributions",
        result["contributions"],
        f"Mean contribution to {result['contribution_unit']}",
        "Each is the mean absolute amount by which a feature moved the held-out scores. It shows "
        "what the model used in this sample, which need not be a cue to deception."
        + _GRADIENTS
        * (result["model"] in NETWORKS),
    )
    return replace(section, quotes="transcripts" if "text" in result["modalities"] else None)


def _method(result: Result, settings: Settings, trained_on: str) -> str:
    weighted = result["model"] in ("c45", "forest") and result["holdout"] != "clip"
    tested = tested_on(result, f" ({result['deceptive']:,} deceptive)")
    return sentences(
        f"A classifier that read {features_read(result)} was {tested}.",
        across(settings, trained_on).strip(),
        result["method"],
        "Lies and truths were given equal weight in training." * weighted,
        "Vocabulary, scaling and tuning were learned inside each training fold.",
        audit_report.audit_method(result),
        f"The seed was {settings.seed}.",
    )
