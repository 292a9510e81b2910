"""Raters versus a model in words, tables and charts. It names no speaker and ranks none."""

from collections.abc import Iterator, Sequence

from projects.wording import counted
from scoring.analyses.findings import Result
from scoring.analyses.outcomes.audit_report import FIGURES, figures
from scoring.analyses.outcomes.report import (
    NOT_FOR_SCREENING,
    WHICH_CORRELATION,
    WHICH_R2,
    criterion_note,
    scatter,
)
from scoring.analyses.raters.data import Contest
from scoring.analyses.scales.report import ICC_METHOD, cautions, raters_section
from scoring.analyses.sentences import (
    P_COLUMNS,
    contrast_cells,
    corrected_p,
    listed,
    sentences,
    significant,
)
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
    Undefined,
    XYChart,
)
from scoring.stats.estimate import Estimate

FEW_SPEAKERS = 60
STANDARD = "The standard test"
WIDENED = (
    "In cross-validation each speaker both trains and tests, which makes that test too liberal. "
    "So t was divided, and the interval's margins multiplied, by √(1 + s / 2), where s is the "
    "share of the model's speakers who were compared. The model's own intervals were widened by "
    "√(1 + s). These factors are Demeanor's own approximation, checked only by simulation, and not "
    "a published method; the standard test is reported beside the widened one. "
)


def contest_report(result: Result, data: Contest, seed: int) -> Report:
    scales = result["scales"]
    sources = {source for scale in scales for source in scale["sources"]}
    criterion = "self-report" if sources == {"self-report"} else "criterion"
    return Report(
        "Raters versus a model",
        _headline(scales, criterion),
        [
            _comparison(result, criterion),
            _standard(scales),
            _model(scales, data),
            *(_one(scale, criterion) for scale in scales),
            raters_section(scales),
        ],
        list(_notes(scales, data, sources)),
        sentences(
            data.ratings.source,
            *(f"{scale.name}, as rated: {scale.rule}" for scale in data.ratings.scales),
            data.run.method,
            _test_method(result, criterion),
            ICC_METHOD,
            f"The seed of the comparison was {seed}.",
        ),
    )


def _span(values: Sequence[str]) -> str:
    return " to ".join(dict.fromkeys([values[0], values[-1]]))


def _correlations(estimates: Sequence[Estimate]) -> str:
    if len(estimates) == 1:
        return phrase(estimates[0])
    known = sorted(each["value"] for each in estimates if each["value"] is not None)
    return _span([number(value) for value in known] or [number(None)])


def _headline(scales: Sequence[Result], criterion: str) -> str:
    sizes = _span([f"{n:,}" for n in sorted(scale["n"] for scale in scales)])
    verdicts = {
        "The model's was reliably higher for {}.": "model",
        "The raters' was reliably higher for {}.": "raters",
        "No difference was shown for {}.": "neither",
        "No test was possible for {}.": "untested",
    }
    found = []
    for sentence, leader in verdicts.items():
        if names := [scale["name"] for scale in scales if _leader(scale) == leader]:
            every = len(names) == len(scales) > 1
            word = "every scale" if leader in ("model", "raters") else "any scale"
            found.append(sentence.format(word if every else listed(names)))
    return sentences(
        f"On the same {sizes} speakers, the correlation with the {criterion} was "
        f"{_correlations([scale['model']['correlation'] for scale in scales])} for the model and "
        f"{_correlations([scale['raters_correlation'] for scale in scales])} for the raters' mean"
        + f", over {len(scales)} scales" * (len(scales) > 1)
        + ".",
        *found,
        "The criterion is self-report." * (criterion == "self-report"),
    )


def _leader(scale: Result) -> str:
    contrast = scale["difference"]
    if contrast["p"] is None:
        return "untested"
    if not significant(contrast):
        return "neither"
    return "model" if contrast["difference"]["value"] > 0 else "raters"


def _leads_by_default(scale: Result) -> bool:
    sides = {"model": scale["model"]["correlation"], "raters": scale["raters_correlation"]}
    higher = sides.get(_leader(scale))
    return higher is not None and (higher["low"] or 0) <= 0


def _widened(scales: Sequence[Result]) -> bool:
    return any(scale["trained_share"] for scale in scales)


def _widening_note(scales: Sequence[Result]) -> Note:
    differing = [
        scale["name"]
        for scale in scales
        if significant(scale["difference"]) != significant(scale["textbook_difference"])
    ]
    return Note(
        "The summary rests on Williams' test, made stricter by a factor that allows for "
        "cross-validation. That factor is Demeanor's own and has not been published. To cite a "
        f"published method, use “{STANDARD}” below. "
        + (
            f"Only that one shows a difference for {listed(differing)}."
            if differing
            else "Here both lead to the same conclusions."
        ),
        warning=bool(differing),
    )


def _notes(scales: Sequence[Result], data: Contest, sources: set[str]) -> Iterator[Note]:
    own = criterion_note(sources)
    if own:
        yield own
    yield from cautions(data.ratings)
    for warning in data.run.warnings:
        if not own or warning != own.text:
            yield Note(f"Of the model's run: {warning}", warning=True)
    if hollow := [scale["name"] for scale in scales if _leads_by_default(scale)]:
        yield Note(
            f"For {listed(hollow)}, the higher correlation is not itself clearly above zero, so "
            "the lead is no evidence of insight. A model that has learned nothing often "
            "correlates below zero on held-out speakers.",
            warning=True,
        )
    if _widened(scales):
        yield _widening_note(scales)
    if data.other_runs:
        yield Note(
            f"This project has {counted(data.other_runs, 'other run')} on outcomes. If this one "
            "was chosen for doing best, the comparison flatters the model."
        )
    if (fewest := min(scale["n"] for scale in scales)) < FEW_SPEAKERS:
        yield Note(
            f"With {counted(fewest, 'speaker')}, only a large difference can be shown. Showing "
            "none does not mean that raters and model are equal: read the intervals."
        )
    if data.unmatched:
        yield Note(f"Rated, but not predicted by this run: {listed(data.unmatched)}.")
    if most := max(scale["rated_only"] for scale in scales):
        yield Note(f"Up to {counted(most, 'rated speaker')} had no prediction, and are left out.")
    yield Note(NOT_FOR_SCREENING)


def _test_method(result: Result, criterion: str) -> str:
    return (
        f"For each scale, the {criterion} was correlated with the model's held-out prediction and "
        "with the unweighted mean of the speaker's ratings, on the speakers who had all three; n "
        "counts speakers. The two correlations share a variable, so their difference was tested "
        "with Williams' t (Steiger, 1980) and given Zou's (2007) 95% interval. "
        + WIDENED
        * _widened(result["scales"])
        + f"Holm's method corrected the p values for {counted(result['tests'], 'test')}; the "
        "intervals are not corrected."
    )


def _comparison(result: Result, criterion: str) -> Section:
    scales = result["scales"]
    model = [scale["model"]["correlation"] for scale in scales]
    raters = [scale["raters_correlation"] for scale in scales]
    columns = [Column("Scale"), Column("Model"), Column("Raters")]
    return Section(
        f"Correlation with the {criterion}",
        "The model learned from other speakers' scores, and the raters did not. A mean of few "
        "raters is also noisy, which lowers its correlation: see their reliability below.",
        charts=[
            CategoryChart(
                f"Correlation with the {criterion}, on the same speakers",
                [scale["name"] for scale in scales],
                [Series("Model", model), Series("Raters' mean", raters)],
                "Pearson correlation",
                limits=(0, 1),
                reference=0,
            )
        ],
        tables=[
            Table(
                "Model and raters on the same speakers"
                + ", by the widened test" * _widened(scales),
                [*columns, Column("Model minus raters"), *P_COLUMNS],
                [
                    [scale["name"], *pair, *contrast_cells(scale["difference"])]
                    for scale, *pair in zip(scales, model, raters, strict=True)
                ],
            )
        ],
        method=f"{_test_method(result, criterion)} {WHICH_CORRELATION}",
    )


def _standard(scales: Sequence[Result]) -> Section:
    columns = [Column("Scale"), Column("Model with raters"), Column("Model minus raters")]
    columns += [Column("t"), Column("df", "count"), *P_COLUMNS]
    rows = []
    for scale in scales:
        test = scale["textbook_difference"]
        difference, *p_values = contrast_cells(test)
        missing = Undefined(test["difference"].get("reason", ""))
        statistic = [missing] * 2 if test["t"] is None else [test["t"], test["df"]]
        rows.append([scale["name"], scale["model_with_raters"], difference, *statistic, *p_values])
    shares = _span([number(share) for share in sorted(s["trained_share"] for s in scales)])
    return Section(
        STANDARD,
        "Williams' t (Steiger, 1980) and Zou's (2007) interval, as published and as other programs "
        "give them."
        + f" It makes no allowance for cross-validation; the widened test took s = {shares}."
        * _widened(scales),
        tables=[Table("Williams' test and Zou's interval", columns, rows)],
    )


def _model(scales: Sequence[Result], data: Contest) -> Section:
    columns = [Column("Scale"), *FIGURES]
    everyone = [[s["name"], *figures(s["model_on_all"])] for s in scales]
    rated = [[s["name"], *figures(s["model"])] for s in scales]
    tables = [Table("Held-out performance on the rated speakers", columns, rated)]
    if any(scale["n"] < scale["model_on_all"]["n"] for scale in scales):
        tables.insert(0, Table("Held-out performance on all speakers", columns, everyone))
    return Section(
        "The model",
        f"Run {data.run.number} ({data.run.label}) predicted each speaker without having trained "
        "on them. Errors are in each outcome's own units.",
        tables=tables,
        method=WHICH_R2,
    )


def _one(scale: Result, criterion: str) -> Section:
    name, contrast, axis = scale["name"], scale["difference"], criterion.capitalize()
    observed, predicted, _, rated = zip(*scale["points"], strict=True)
    test = contrast["difference"].get("reason") or (
        f"The difference was {phrase(contrast['difference'])}, {corrected_p(contrast)}."
    )
    titles = (axis, "Predicted", "Training mean", "Raters' mean")
    points = Table(f"{name}: points", [Column(t, "significant") for t in titles], scale["points"])
    return Section(
        name,
        f"On {counted(scale['n'], 'speaker')}, the correlation with the {criterion} was "
        f"{phrase(scale['model']['correlation'])} for the model and "
        f"{phrase(scale['raters_correlation'])} for the raters. {test}",
        charts=[
            scatter(f"{name}: the model", [Points(name, observed, predicted)], axis, "Prediction"),
            # Raters need not answer in the criterion's units, so this has no line y = x.
            XYChart(
                f"{name}: the raters",
                [Points(name, observed, rated)],
                axis,
                "Mean rating",
                "scatter",
            ),
        ],
        details=[Section(f"The points of the scatter plots of {name}", tables=[points])],
    )
