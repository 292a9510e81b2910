"""A run on numeric outcomes in words, tables and charts. It names no speaker and no clip."""

from collections.abc import Collection, Iterator, Sequence

from projects.wording import counted
from scoring.analyses.findings import Result
from scoring.analyses.outcomes import audit_report
from scoring.analyses.outcomes.audit_report import FIGURES, beats_chance, figures
from scoring.analyses.run_wording import (
    across,
    features_read,
    holdout_notes,
    notes_on_features,
    tested_on,
)
from scoring.analyses.sentences import corrected_p, listed, sentences
from scoring.learning.choices import OUTCOME_MODELS, Settings, holdout_title
from scoring.reports.figures import number, phrase
from scoring.reports.structure import (
    CategoryChart,
    Column,
    Note,
    Points,
    Report,
    Section,
    Series,
    Table,
    XYChart,
)

NOT_FOR_SCREENING = (
    "These are research measurements of a group. They are not fit for ranking, screening or "
    "deciding anything about a person."
)
WHICH_R2 = (
    "R² is 1 − (squared error of all held-out predictions together) ÷ (squared deviation of the "
    "observed values from their mean). It is not a squared correlation: below 0, the model did "
    "worse than that mean."
)
WHICH_CORRELATION = (
    "Each prediction's training mean was subtracted before it was correlated, because holding out "
    "a high value lowers that mean, which biases a weak model's correlation towards −1."
)
MOST_IN_HEADLINE = 4


def criterion_note(sources: Collection[str]) -> Note | None:
    """What a reader must know of the values that predictions are measured against."""
    if "self-report" not in sources:
        return None
    return Note(
        f"The criterion is {'partly ' * (len(set(sources)) > 1)}self-report: what speakers said "
        "about themselves, which nobody verified. Agreeing with it is not the same as detecting "
        "deception.",
        warning=True,
    )


def scatter(title: str, series: Sequence[Points], x_axis: str, y_axis: str) -> XYChart:
    """On equal axes with the line y = x, so that predictions which hardly vary look flat."""
    values = [v for each in series for v in (*each.x, *each.y) if isinstance(v, float | int)]
    low, high = min(values, default=0), max(values, default=1)
    limits = (low - (high - low) / 50, high + (high - low) / 50)
    return XYChart(
        title, series, x_axis, y_axis, "scatter", x_limits=limits, y_limits=limits, diagonal=True
    )


def outcomes_report(
    result: Result, settings: Settings, trained_on: str = "", notes: Sequence[Note] = ()
) -> Report:
    return Report(
        "Predicted outcomes",
        across(settings, trained_on) + _headline(result),
        [
            _performance(result),
            *(_one(outcome, result["unit"]) for outcome in result["outcomes"]),
            *audit_report.rivals(result),
            audit_report.baselines(result),
            *audit_report.breakdowns(result),
            *audit_report.contributions(result),
        ],
        [*_notes(result), *notes, Note(NOT_FOR_SCREENING)],
        _method(result, settings, trained_on),
    )


def _headline(result: Result) -> str:
    outcomes = result["outcomes"]
    held_out = holdout_title(result["holdout"], bool(result["speakers"])).lower()
    sizes = sorted({outcome["n"] for outcome in outcomes})
    n = " to ".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]]))
    each = listed(f"{phrase(outcome['r2'])} for {outcome['name']}" for outcome in outcomes)
    if len(outcomes) > MOST_IN_HEADLINE:
        values = [outcome["r2"]["value"] for outcome in outcomes]
        each = f"{number(min(values))} to {number(max(values))} for {len(outcomes)} outcomes"
    better = [outcome["name"] for outcome in outcomes if beats_chance(outcome)]
    chance = f"Its correlation is above chance for {listed(better)}, and not for the rest"
    if len(better) in (0, len(outcomes)):
        chance = "Its correlation is above chance" if better else "Chance could explain that"
        chance += " for every outcome" * (len(outcomes) > 1)
    approximate = "approximate " * (not outcomes[0]["permutation"]["refitted"])
    return sentences(
        f"With {held_out}, the model ({OUTCOME_MODELS[result['model']]}) had an R² of {each}, "
        f"on {n} {result['unit']}s.",
        f"{chance} ({approximate}permutation test).",
        audit_report.verdict(result),
        "The criterion is self-report." * all(o["sources"] == ["self-report"] for o in outcomes),
    )


def _notes(result: Result) -> Iterator[Note]:
    outcomes = result["outcomes"]
    if note := criterion_note({source for outcome in outcomes for source in outcome["sources"]}):
        yield note
    yield from holdout_notes(result)
    if any((outcome["correlation"]["high"] or 0) < 0 for outcome in outcomes):
        yield Note(
            "A negative held-out correlation is not a cue in reverse. Chance patterns in the "
            "training speakers often point the wrong way for those held out."
        )
    if count := result["without_outcomes"]:
        yield Note(f"Left out for having none of these outcomes: {counted(count, 'clip')}.")
    yield from notes_on_features(result)


def _performance(result: Result) -> Section:
    outcomes = result["outcomes"]
    return Section(
        "Performance",
        f"Each {result['unit']} has one prediction of each outcome, from a model that never "
        f"trained on that {result['unit']}.",
        charts=[
            CategoryChart(
                "Held-out R² and correlation",
                [outcome["name"] for outcome in outcomes],
                [
                    Series("R²", [outcome["r2"] for outcome in outcomes]),
                    Series("Correlation", [outcome["correlation"] for outcome in outcomes]),
                ],
                "R² or correlation",
                limits=(0, 1),
                reference=0,
            )
        ],
        tables=[
            Table(
                "Held-out performance",
                [Column("Outcome"), *FIGURES],
                [[outcome["name"], *figures(outcome)] for outcome in outcomes],
                f"Errors are in each outcome's own units, and n counts {result['unit']}s.",
            )
        ],
        method=f"{WHICH_R2} {WHICH_CORRELATION}",
        details=[_observed(outcomes), audit_report.chance(result)],
    )


def _observed(outcomes: Sequence[Result]) -> Section:
    columns = [
        Column("Outcome"),
        Column("Source"),
        Column("Mean", "significant"),
        Column("SD", "significant"),
        Column("Correlation, training means left in"),
    ]
    rows = [
        [o["name"], listed(o["sources"]), o["mean"], o["sd"], o["raw_correlation"]]
        for o in outcomes
    ]
    return Section(
        "Observed values and the uncorrected correlation",
        tables=[Table("Observed values", columns, rows)],
    )


def _one(outcome: Result, unit: str) -> Section:
    name, rows, test = outcome["name"], outcome["predictions"], outcome["permutation"]
    observed = "Self-reported" if outcome["sources"] == ["self-report"] else "Observed"
    # Without names and in the order of the criterion, so that no row leads back to a person.
    triples = sorted([row["observed"], row["predicted"], row["training_mean"]] for row in rows)
    x, y, _ = zip(*triples, strict=True)
    titles = (observed, "Predicted", "Training mean")
    chance = ""
    if shuffled := test["correlation"]:
        chance = f", where chance gives {number(shuffled['chance'])} ({corrected_p(test)})"
    return Section(
        name,
        f"On {counted(outcome['n'], unit)}, R² was {phrase(outcome['r2'])} and the correlation "
        f"{phrase(outcome['correlation'])}{chance}. The mean "
        f"absolute error was {phrase(outcome['mae'], 'significant')}, where the values have an SD "
        f"of {number(outcome['sd'], 'significant')}.",
        charts=[
            scatter(
                f"{name}: each {unit}'s prediction against the {observed.lower()} value",
                [Points(name, x, y)],
                f"{observed} value",
                "Held-out prediction",
            )
        ],
        details=[
            Section(
                f"The points of the scatter plot of {name}",
                tables=[
                    Table(
                        f"{name}: {observed.lower()} and predicted",
                        [Column(title, "significant") for title in titles],
                        triples,
                    )
                ],
            )
        ],
    )


def _method(result: Result, settings: Settings, trained_on: str) -> str:
    names = listed((outcome["name"] for outcome in result["outcomes"]), most=100)
    return sentences(
        f"A model that read {features_read(result)} predicted {names}.",
        f"It was {tested_on(result)}.",
        across(settings, trained_on).strip(),
        result["method"],
        "Scaling and tuning were learned inside each training fold.",
        "The predictions for a speaker's clips were averaged into one, and n counts speakers."
        * (result["unit"] == "speaker"),
        WHICH_R2,
        WHICH_CORRELATION,
        audit_report.chance_method(result),
        "Intervals are 95% intervals from a jackknife over "
        + ("speakers." if result["speakers"] else "clips."),
        "They were widened by √2, because the folds' models learn from each other's test values."
        * (result["folds"] > 1),
        f"The seed was {settings.seed}.",
    )
