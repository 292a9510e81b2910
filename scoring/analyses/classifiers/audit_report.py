"""The parts of a report that every set of classifier scores gets, trained here or imported."""

from collections.abc import Sequence

from projects.wording import counted
from scoring.analyses.findings import Result
from scoring.analyses.run_wording import holdout_notes
from scoring.analyses.sentences import listed, sentences
from scoring.learning.choices import holdout_title
from scoring.reports.figures import number, phrase
from scoring.reports.structure import (
    CategoryChart,
    Cell,
    Clips,
    Column,
    Formatted,
    HeatMap,
    Note,
    Points,
    Section,
    Series,
    Table,
    XYChart,
)

TRUTHS = ("truthful", "deceptive")
NOT_A_VERDICT = (
    "Scores are research measurements of a group of clips. None is evidence that a particular "
    "person lied."
)
INTERVALS = (
    "Intervals are 95% intervals from a bootstrap over speakers, so that a speaker's clips count "
    "as one source of evidence. They cover the choice of test speakers, not of training clips."
)


def headline(result: Result, subject: str) -> str:
    test = result["permutation"]
    p = number(test["p"], "p")
    chance = "That is better than chance" if test["p"] < 0.05 else "Chance could explain that"
    if test["p"] < 0.05 and (result["auc"]["value"] or 0) <= 0.5:
        chance = "That is no better than a coin, though shuffled truths score lower still"
    held_out = holdout_title(result["holdout"], bool(result["speakers"]))
    return sentences(
        f"With {held_out.lower()}, {subject} classified "
        f"{phrase(result['accuracy'], 'percent')} of {result['clips']:,} clips correctly, "
        f"with an AUC of {phrase(result['auc'])}.",
        f"{chance} ({'approximate ' * (not test['refitted'])}permutation test of the AUC, "
        f"p = {p}).",
        _verdict(result),
    )


def _verdict(result: Result) -> str:
    leads = {
        "the " * (row["kind"] == "majority") + row["name"]: row["accuracy_lead"]["difference"]
        for row in result["baselines"]
    }
    lost = [name for name, lead in leads.items() if lead["value"] < 1e-9]
    close = [name for name, lead in leads.items() if name not in lost and (lead["low"] or 0) <= 0]
    if not lost and not close:
        return "Its accuracy beats every guess that uses no behaviour."
    return sentences(
        f"Its accuracy does not beat guessing from {listed(lost, joint='or')} alone." * bool(lost),
        f"Its lead over guessing from {listed(close, joint='or')} alone is too small to be sure of."
        * bool(close),
    )


def audit_method(result: Result) -> str:
    chance = f"Chance was taken from {result['permutation']['shuffles']} shuffles of truth"
    if not result["permutation"]["refitted"]:
        chance = chance.replace("Chance", "With the scores held fixed, chance")
    if not result["speakers"]:
        return f"{chance}. Intervals are 95% intervals from a bootstrap over clips."
    return f"{chance} that kept each speaker's clips together. {INTERVALS}"


def audit_notes(result: Result) -> list[Note]:
    return [*holdout_notes(result), Note(NOT_A_VERDICT)]


def roc_chart(curves: Sequence[tuple[str, Result]]) -> XYChart:
    return XYChart(
        "ROC curve",
        [Points(name, roc["false_alarms"], roc["hits"]) for name, roc in curves],
        "Truths called deceptive",
        "Lies called deceptive",
        x_format="percent",
        y_format="percent",
        x_limits=(0, 1),
        y_limits=(0, 1),
        diagonal=True,
    )


def performance(result: Result) -> Section:
    measures: list[list[Cell]] = [
        ["Accuracy", result["accuracy"]],
        ["Recall of lies", result["recall_deceptive"]],
        ["Recall of truths", result["recall_truthful"]],
        ["Balanced accuracy", result["balanced_accuracy"]],
        ["AUC", Formatted(result["auc"], "precise")],
        ["Brier score", Formatted(result["brier"], "precise")],
    ]
    return Section(
        "Performance",
        f"It caught {phrase(result['recall_deceptive'], 'percent')} of the lies and believed "
        f"{phrase(result['recall_truthful'], 'percent')} of the truths.",
        charts=[roc_chart([("Held-out scores", result["roc"])])],
        tables=[
            Table(
                "Held-out performance",
                [Column("Measure"), Column("Estimate", "percent")],
                measures,
                "A score above 0.5 is read as deceptive. A lower Brier score is better, and "
                "always answering 0.5 gives 0.25.",
            )
        ],
        details=[_confusion(result), _calibration(result)],
    )


def _confusion(result: Result) -> Section:
    def clips(truth: str, label: str) -> Clips:
        rows = result["predictions"]
        names = [row["clip"] for row in rows if (row["truth"], row["label"]) == (truth, label)]
        return Clips(len(names), f"{truth.title()} clips called {label}", names[:500])

    titles = [truth.title() for truth in TRUTHS]
    columns = [Column("Truth"), *(Column(f"Called {label}", "count") for label in TRUTHS)]
    rows: list[list[Cell]] = [[t.title(), *(clips(t, label) for label in TRUTHS)] for t in TRUTHS]
    return Section(
        "Confusion matrix",
        charts=[HeatMap("Truth and label", titles, titles, result["confusion"], "Truth", "Label")],
        tables=[Table("Clips by truth and label", columns, rows)],
    )


def _calibration(result: Result) -> Section:
    bands = result["calibration"]
    points = Points("Held-out", [b["mean_score"] for b in bands], [b["deceptive"] for b in bands])
    return Section(
        "Calibration",
        "If scores are calibrated, about 70% of the clips that score 0.7 are lies, where lies and "
        "truths are equally common.",
        charts=[
            XYChart(
                "Calibration",
                [points],
                "Score",
                "Share of lies",
                y_format="percent",
                x_limits=(0, 1),
                y_limits=(0, 1),
                diagonal=True,
            )
        ],
        tables=[
            Table(
                "Share of lies by score",
                [Column("Scores"), Column("Mean score"), Column("Lies", "percent")],
                [[f"{b['from']:g} to {b['to']:g}", b["mean_score"], b["deceptive"]] for b in bands],
            )
        ],
    )


def baselines(result: Result) -> Section:
    rows = sorted(result["baselines"], key=lambda row: -row["accuracy"]["value"])
    names = [_capital(row["name"]) for row in rows]
    accuracies = [result["accuracy"], *(row["accuracy"] for row in rows[:12])]
    identity = (
        "Speaker identity guesses the usual truth of the speaker's other clips, which a model "
        "can use only where speakers are not held out."
        if any(row["kind"] == "identity" for row in rows)
        else "Speaker identity is not listed, since a speaker's other clips do not predict truth."
        if result["speakers"]
        else "Speaker identity is not listed, since the clips have no speakers."
    )
    return Section(
        "What can be scored with no behaviour",
        _verdict(result),
        charts=[
            CategoryChart(
                "Accuracy of the model and of guesses that see no behaviour",
                ["The model", *names[:12]],
                [Series("Accuracy", accuracies)],
                "Accuracy",
                "percent",
                limits=(0, 1),
                reference=result["permutation"]["accuracy"]["chance"],
                reference_label="Chance",
            )
        ],
        tables=[
            Table(
                "Guesses that see no behaviour",
                [
                    Column("Guess from"),
                    Column("Accuracy", "percent"),
                    Column("AUC"),
                    Column("Model's lead in accuracy", "points"),
                ],
                [
                    [
                        name,
                        row["accuracy"],
                        None if row["kind"] == "majority" else row["auc"],
                        row["accuracy_lead"]["difference"],
                    ]
                    for name, row in zip(names, rows, strict=True)
                ],
            )
        ],
        method=f"The majority class is that of the whole sample. {identity} Every other guess is "
        "the usual truth of the training clips with the same value, on the same folds, with "
        "numbers cut at their quartiles. A guess with nothing to go on can fall below 50%, since "
        "holding out a speaker leaves the other clips leaning to the other truth.",
        details=[_chance(result["permutation"])],
    )


def _capital(name: str) -> str:
    return name[:1].upper() + name[1:]


def _chance(test: Result) -> Section:
    how = (
        f"The model was trained and validated afresh each time, on {test['folds']} folds, as it "
        "was for the real truths in this table."
        if test["refitted"]
        else "The scores stayed fixed: the model was not trained afresh on each shuffle. For one "
        "that was cross-validated on these clips, this p is approximate, and tends to be too small."
    )
    titles = ("Real truths", "Shuffled, mean", "2.5th percentile", "97.5th percentile")
    keys = ("real", "chance", "low", "high")
    return Section(
        "Permutation test",
        f"With truths shuffled, the AUC averaged {number(test['auc']['chance'])}, against "
        f"{number(test['auc']['real'])} with the real ones (p = {number(test['p'], 'p')}).",
        tables=[
            Table(
                "Real and shuffled truths",
                [Column("Measure"), *(Column(title) for title in titles)],
                [
                    ["AUC", *(test["auc"][key] for key in keys)],
                    ["Accuracy", *(Formatted(test["accuracy"][key], "percent") for key in keys)],
                ],
            )
        ],
        method=f"In each of {test['shuffles']} shuffles, speakers swapped their usual truth, and "
        f"the truths of those who have both were also shuffled among their own clips. {how}",
    )


def breakdowns(result: Result) -> Section:
    within = result["within_speakers"]
    summary = (
        "No speaker both lies and tells the truth, so truth cannot be told apart from who speaks."
        if result["speakers"]
        else "The clips have no speakers, so nothing can be measured within them."
    )
    if count := within["speakers"]:
        summary = (
            f"On the {within['accuracy']['n']:,} clips of the {counted(count, 'speaker')} with "
            "both lies and truths, accuracy was "
            f"{phrase(within['accuracy'], 'percent')}. Given a lie and a truth from the same "
            f"speaker, the lie scored higher {phrase(within['auc'], 'percent')} of the time."
        )
    counts = [Column("Lies", "count"), Column("Truths", "count")]
    keys = ("value", "deceptive", "truthful", "accuracy", "auc")
    return Section(
        "Within speakers and by attribute",
        summary,
        tables=[
            Table(
                f"Performance by {part['attribute']}",
                [
                    Column(_capital(part["attribute"])),
                    *counts,
                    Column("Accuracy", "percent"),
                    Column("AUC"),
                ],
                [[group[key] for key in keys] for group in part["groups"]],
            )
            for part in result["breakdowns"]
        ],
        quotes="attributes",
    )


def each_clip(result: Result) -> Section:
    rows = result["predictions"]
    known = [[r["clip"], r["truth"], r["label"], r["score"]] for r in rows if r["truth"]]
    unknown = [[r["clip"], r["score"], r["measured_error"]] for r in rows if not r["truth"]]
    known_columns = [Column("Clip"), Column("Truth"), Column("Label"), Column("Score", "precise")]
    unknown_columns = [Column("Clip"), Column("Score"), Column("Model's error rate", "percent")]
    return Section(
        "Score of each clip",
        "A higher score means more like this sample's lies. On clips of known truth the model "
        f"was wrong {phrase(result['error'], 'percent')} of the time.",
        notes=[Note(NOT_A_VERDICT, warning=True)] if unknown else [],
        tables=[Table("Clips of unknown truth", unknown_columns, unknown)] if unknown else [],
        details=[
            Section("Clips of known truth", tables=[Table("Held-out scores", known_columns, known)])
        ],
    )
