"""The bimodal experiments in words, tables and charts."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from projects.wording import counted
from scoring.analyses.classifiers.audit_report import INTERVALS, NOT_A_VERDICT
from scoring.analyses.classifiers.training_report import in_sentence
from scoring.analyses.classifiers.voting_report import SPREAD, range_of
from scoring.analyses.findings import Result
from scoring.analyses.run_wording import (
    copies_note,
    speaker_notes,
    tested_on,
)
from scoring.analyses.sentences import P_COLUMNS, contrast_cells, listed, sentences, significant
from scoring.learning.choices import MODALITIES, MODELS, NETWORKS, holdout_title
from scoring.learning.plans import LEAST_PER_TRUTH, LEAST_SPEAKERS
from scoring.learning.topic_experiments import BOTH, MOST_TOPICS, NETWORK_FOR
from scoring.reports.figures import number, phrase
from scoring.reports.structure import CategoryChart, Column, Note, Report, Section, Series, Table

READS = {"text": "transcripts", "signals": "signals", BOTH: "both"}
KINDS = {"all": "All topics together", "within": "Within each topic", "across": "Across topics"}


def bimodal_report(result: Result, seed: int, notes: Sequence[Note] = ()) -> Report:
    return Report(
        "Bimodal experiments",
        _summary(result),
        [
            *_overview(result),
            *_kinds(result),
            *_leads(result, "fusion", "Fusion against each modality alone"),
            *_leads(result, "against_svm", "Networks against the support vector machine"),
            *_voting(result),
        ],
        [*notes, *speaker_notes(result), *_notes(result), Note(NOT_A_VERDICT)],
        _method(result, seed),
    )


def _title(experiment: Result) -> str:
    topic, tested = experiment["trained_on"], experiment["tested_on"]
    if experiment["kind"] == "across":
        return f"From “{topic}” to " + (f"“{tested[0]}”" if len(tested) == 1 else "other topics")
    return f"Within “{topic}”" if topic else "All topics" if len(tested) > 1 else "All clips"


def _name(row: Result) -> str:
    title = MODELS[row["model"]]
    return title if row["model"] in NETWORKS else f"{title} on {READS[row['modality']]}"


def _row(experiment: Result, model: str, modality: str) -> Result:
    return next(r for r in experiment["models"] if (r["model"], r["modality"]) == (model, modality))


def _widest(result: Result) -> str:
    return BOTH if len(result["modalities"]) > 1 else result["modalities"][0]


def _accuracies(experiment: Result, entries: Sequence[tuple[str, str]]) -> str:
    return listed(
        f"{phrase(_row(experiment, model, read)['accuracy'], 'percent')} for the "
        + in_sentence(model)
        for model, read in entries
    )


def _summary(result: Result) -> str:
    whole, widest = result["experiments"][0], _widest(result)
    network = NETWORK_FOR[widest]
    alone = [(NETWORK_FOR[each], each) for each in result["modalities"] if each != widest]
    held_out = holdout_title(result["holdout"], bool(result["speakers"])).lower()

    def mean(kind: str) -> str:
        rows = [_row(e, network, widest) for e in result["experiments"] if e["kind"] == kind]
        return number(fmean(row["accuracy"]["value"] for row in rows), "percent")

    return sentences(
        f"With {held_out}, the {in_sentence(network)} classified "
        f"{phrase(_row(whole, network, widest)['accuracy'], 'percent')} of {whole['clips']:,} "
        f"clips correctly, against {_accuracies(whole, [*alone, ('svm', widest)])}.",
        _fusion_verdict(whole["fusion"]),
        f"Trained on one topic, the {in_sentence(network)} averaged {mean('within')} on that "
        f"topic and {mean('across')} on another."
        if len(result["experiments"]) > 1
        else "",
    )


def _fusion_verdict(leads: Sequence[Result]) -> str:
    beaten = [row["over"] for row in leads if _direction(row) > 0]
    if len(beaten) == 1:
        return f"Fusion did reliably better than the {in_sentence(beaten[0])} only."
    if beaten:
        return "Fusion did reliably better than either modality alone."
    return "Fusion did not do reliably better than either modality alone." if leads else ""


def _direction(row: Result) -> int:
    return significant(row["lead"]) * (1 if row["lead"]["difference"]["value"] > 0 else -1)


def _overview(result: Result) -> Iterator[Section]:
    experiments, widest = result["experiments"], _widest(result)
    if len(experiments) == 1:
        return
    shown = [(NETWORK_FOR[each], each) for each in dict.fromkeys([*result["modalities"], widest])]
    series = [
        Series(_name(rows[0]), [row["accuracy"] for row in rows])
        for entry in [*shown, ("svm", widest)]
        if (rows := [_row(experiment, *entry) for experiment in experiments])
    ]
    yield Section("Overview", charts=[_chart("experiment", [*map(_title, experiments)], series)])


def _chart(by: str, categories: Sequence[str], series: Sequence[Series]) -> CategoryChart:
    return CategoryChart(
        f"Accuracy by {by}",
        categories,
        series,
        "Accuracy",
        "percent",
        limits=(0, 1),
        reference=0.5,
        reference_label="A coin",
    )


def _kinds(result: Result) -> Iterator[Section]:
    measures = {
        "accuracy": Column("Accuracy", "percent"),
        "recall_deceptive": Column("Recall of lies", "percent"),
        "recall_truthful": Column("Recall of truths", "percent"),
        "auc": Column("AUC"),
    }
    for kind, title in KINDS.items():
        if not (own := [each for each in result["experiments"] if each["kind"] == kind]):
            continue
        rows = own[0]["models"]
        series = [Series("Accuracy", [row["accuracy"] for row in rows])]
        yield Section(
            _title(own[0]) if len(result["experiments"]) == 1 else title,
            charts=[_chart("model", [*map(_name, rows)], series)] if kind == "all" else [],
            tables=[
                Table(
                    _title(each),
                    [Column("Model"), *measures.values()],
                    [[_name(row), *(row[key] for key in measures)] for row in each["models"]],
                    f"Always giving the commoner truth of these {each['clips']:,} clips would "
                    f"score {number(each['majority'], 'percent')}.",
                )
                for each in own
            ],
        )


def _leads(result: Result, family: str, title: str) -> Iterator[Section]:
    rows = [(each, row) for each in result["experiments"] for row in each[family]]
    if not rows:
        return
    directions = [_direction(row) for _, row in rows]
    subject, named = ("fusion", "over") if family == "fusion" else ("the network", "model")
    columns = [Column("Experiment"), Column("Against" if family == "fusion" else "Network")]
    yield Section(
        title,
        f"In {counted(len(rows), 'comparison')}, {subject} was reliably more accurate in "
        f"{directions.count(1)} and reliably less in {directions.count(-1)}.",
        tables=[
            Table(
                title,
                [*columns, Column("Lead in accuracy", "points"), *P_COLUMNS],
                [[_title(e), MODELS[row[named]], *contrast_cells(row["lead"])] for e, row in rows],
                "Differences are paired, on the same clips and modalities. Holm's correction "
                "covers this table.",
            )
        ],
    )


def _voting(result: Result) -> Iterator[Section]:
    rows = [(e, row) for e in result["experiments"] for row in e["models"] if row["voting"]]
    if (runs := len(rows[0][1]["voting"]["runs"])) == 1:
        return
    columns = [Column("Vote", "percent"), Column("Single runs"), Column("Runs disagree", "percent")]
    yield Section(
        "Spread between runs",
        f"Each network's label is the vote of {runs} runs.",
        tables=[
            Table(
                "Accuracy of the vote and of single runs",
                [Column("Experiment"), Column("Network"), *columns],
                [
                    [
                        _title(each),
                        _name(row),
                        row["accuracy"]["value"],
                        range_of(row["voting"]),
                        row["voting"]["split"],
                    ]
                    for each, row in rows
                ],
            )
        ],
        method=SPREAD,
    )


def _notes(result: Result) -> Iterator[Note]:
    yield Note(
        "These experiments follow the paper and do not replicate it: its data and the sizes of "
        "its layers were not available."
    )
    yield from copies_note(result)
    read = listed(MODALITIES[each].title.lower() for each in result["modalities"])
    if len(result["modalities"]) == 1:
        yield Note(f"Only {read} were read, so nothing was fused.")
    if count := result["without_modality"]:
        lacking = read.replace(" and ", " or ")
        yield Note(f"Left out for having no {lacking}: {counted(count, 'clip')}.")
    if topics := result["topics_left_out"]:
        yield Note(
            f"No model was trained on {listed((f'“{topic}”' for topic in topics), joint='or')} "
            f"alone. That takes {LEAST_PER_TRUTH} clips of each truth, {LEAST_SPEAKERS} speakers "
            f"and both truths in every fold, and only the {MOST_TOPICS} largest topics are taken."
        )
    elif len(result["experiments"]) == 1:
        yield Note("The clips have fewer than two topics, so none was tested within or across.")
    if len(result["experiments"]) > 1 and (count := result["without_topic"]):
        yield Note(f"Only in “All topics”, for having no topic: {counted(count, 'clip')}.")


def _method(result: Result, seed: int) -> str:
    unit = "speaker" if result["speakers"] else "clip"
    return sentences(
        "Following the paper “Deception Detection from Linguistic and Physiological Data Streams "
        f"Using Bimodal Convolutional Neural Networks”, models were {tested_on(result)}.",
        f"In each fold they were trained on all topics and on each topic alone, and scored the "
        f"held-out {unit}s' clips on that topic and on the others."
        * (len(result["experiments"]) > 1),
        *result["methods"],
        "A C4.5 decision tree, a linear support vector machine and logistic regression (both with "
        "C = 1) read the same clips.",
        ("The last two" if result["holdout"] == "clip" else "All three")
        + " weighed lies and truths equally.",
        "The tree counted frequent words and word pairs, and the other two weighted them by TF-IDF."
        * ("text" in result["modalities"]),
        "Vocabulary and scaling were learned inside each training fold.",
        INTERVALS if result["speakers"] else "Intervals are 95% intervals from a bootstrap.",
        f"The seed was {seed}.",
    )
