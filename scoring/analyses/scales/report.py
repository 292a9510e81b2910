"""The reliability of scales and raters in words, tables and charts. It names nobody."""

from collections.abc import Iterator, Sequence

from projects.wording import counted
from scoring.analyses.findings import Result
from scoring.analyses.scales.data import Questionnaire
from scoring.analyses.sentences import listed, sentences
from scoring.reports.figures import number, phrase
from scoring.reports.structure import (
    CategoryChart,
    Cell,
    Column,
    Note,
    Report,
    Section,
    Series,
    Table,
    Undefined,
)
from scoring.stats.estimate import Estimate
from studies.scales.template import UNVALIDATED

ICCS = {
    "agreement": "ICC(A,1)",
    "consistency": "ICC(C,1)",
    "mean": "ICC(Q,k)",
    "one_way": "ICC(1)",
    "one_way_mean": "ICC(k)",
}
ALPHA_METHOD = (
    "Cronbach's alpha used the sets of answers that had every item, after reversing the "
    "reverse-keyed ones. Its 95% interval covers both Feldt's interval and a resampled one for "
    "log(1 − alpha): a jackknife over respondents or, for ratings, a bootstrap that reweights "
    "raters and speakers."
)
ICC_METHOD = (
    "Intraclass correlations treat speakers and raters as crossed random effects. Variance "
    "components were estimated by Henderson's method III, with negative ones set to zero, and have "
    "generalised 95% confidence intervals. ICC(A,1) is one rater's absolute agreement and ICC(C,1) "
    "their consistency. ICC(Q,k) is the reliability of a speaker's mean rating, allowing for how "
    "many raters speakers had and shared. The one-way ICC(1) and ICC(k), with F intervals, are "
    "for designs in which speakers share hardly any raters."
)


def scales_report(result: Result, data: Questionnaire, seed: int) -> Report:
    scales = result["scales"]
    rated = [scale for scale in scales if scale["raters"]]
    several = [scale for scale in scales if len(scale["items"]) > 1]
    return Report(
        "Reliability of scales and raters" if rated else "Reliability of scales",
        sentences(
            _range("Cronbach's alpha", {s["name"]: s["alpha"] for s in several}),
            _range(
                "The reliability of a speaker's mean rating",
                {s["name"]: reliability_of_mean(s["raters"]) for s in rated},
            ),
        )
        or "No scale has two items, so there is no alpha.",
        [*([raters_section(rated)] if rated else []), _consistency(scales)],
        [*cautions(data), *_against_their_scales(several)],
        sentences(
            data.source,
            *(f"{scale['name']}: {scale['rule']}" for scale in scales),
            ALPHA_METHOD,
            ICC_METHOD * bool(rated),
            f"The seed was {seed}.",
        ),
    )


def reliability_of_mean(raters: Result) -> Estimate:
    """The one-way coefficient stands in where raters share too few speakers for the crossed one."""
    return raters["mean"] if raters["mean"]["value"] is not None else raters["one_way_mean"]


def cautions(data: Questionnaire) -> Iterator[Note]:
    if any(scale.unvalidated for scale in data.scales):
        yield Note(UNVALIDATED, warning=True)
    if data.regrouped:
        yield Note(
            f"The ratings of {counted(data.regrouped, 'speaker')} are left out, because the clips "
            "that were shown as one person's are no longer assigned to one speaker.",
            warning=True,
        )


def raters_section(scales: Sequence[Result]) -> Section:
    """From each scale's `name` and `raters`."""
    names, raters = [scale["name"] for scale in scales], [scale["raters"] for scale in scales]
    design = max(raters, key=lambda each: each["ratings"])
    each = " to ".join(map(str, dict.fromkeys(design["per_speaker"])))
    alone = [r["agreement" if r["mean"]["value"] is not None else "one_way"] for r in raters]
    counts = [Column(title, "count") for title in ("Speakers", "Raters", "Ratings")]

    def table(title: str, *keys: str) -> Table:
        rows = [[name, *map(own.get, keys)] for name, own in zip(names, raters, strict=True)]
        return Table(title, [Column("Scale"), *(Column(ICCS[key]) for key in keys)], rows)

    sizes = [
        [name, r["speakers"], r["raters"], r["ratings"], _known(r["k"]), _known(r["q"])]
        for name, r in zip(names, raters, strict=True)
    ]
    return Section(
        "Agreement among raters",
        f"{counted(design['raters'], 'rater')} gave {counted(design['ratings'], 'rating')} of "
        f"{counted(design['speakers'], 'speaker')}, {each} for each speaker.",
        charts=[
            CategoryChart(
                "Reliability of one rater and of a speaker's mean rating",
                names,
                [
                    Series("One rater", alone),
                    Series("The mean", [*map(reliability_of_mean, raters)]),
                ],
                "Intraclass correlation",
                limits=(0, 1),
            )
        ],
        tables=[
            table("Crossed intraclass correlations", "agreement", "consistency", "mean"),
            table("One-way intraclass correlations", "one_way", "one_way_mean"),
        ],
        method=ICC_METHOD,
        details=[
            Section(
                "Who rated whom",
                tables=[
                    Table(
                        "The design as it was filled",
                        [Column("Scale"), *counts, Column("k"), Column("q")],
                        sizes,
                        "k is the harmonic mean of a speaker's raters. q is 0 if all speakers have "
                        "the same raters, and 1 / k if they share none.",
                    )
                ],
            )
        ],
    )


def _range(subject: str, estimates: dict[str, Estimate]) -> str:
    known = sorted((e["value"], name) for name, e in estimates.items() if e["value"] is not None)
    if not known:
        return f"{subject} is undefined." if estimates else ""
    ends = [f"{phrase(estimates[name])} for {name}" for _, name in (known[0], known[-1])]
    return f"{subject} " + (f"ran from {ends[0]} to {ends[1]}." if known[1:] else f"was {ends[0]}.")


def _against_their_scales(scales: Sequence[Result]) -> Iterator[Note]:
    keys = [item["key"] for s in scales for item in s["items"] if (item["item_rest"] or 0) < 0]
    if keys:
        yield Note(
            f"These items correlate negatively with the rest of their scale: {listed(keys)}. "
            "Check whether they are keyed the right way round.",
            warning=True,
        )


def _consistency(scales: Sequence[Result]) -> Section:
    columns = [Column("Scale"), Column("Items", "count"), Column("Scores", "count")]
    columns += [Column("Mean"), Column("SD"), Column("Alpha")]
    rows = [
        [s["name"], len(s["items"]), s["n"], _known(s["mean"]), _known(s["sd"]), s["alpha"]]
        for s in scales
    ]
    unscored = sum(scale["too_few_items"] for scale in scales)
    return Section(
        "Internal consistency",
        "Alpha says how far a scale's items rise and fall together. It does not say that the scale "
        "measures what its name claims.",
        charts=[
            CategoryChart(
                "Cronbach's alpha",
                [scale["name"] for scale in scales],
                [Series("Alpha", [scale["alpha"] for scale in scales])],
                "Alpha",
                limits=(0, 1),
            )
        ],
        tables=[
            Table(
                "Scores and Cronbach's alpha",
                columns,
                rows,
                f"Scores missing for too few answered items: {unscored:,}." * bool(unscored),
            )
        ],
        method=ALPHA_METHOD,
        details=[_items(scale) for scale in scales if len(scale["items"]) > 1],
    )


def _items(scale: Result) -> Section:
    figures = {
        "mean": "Mean",
        "sd": "SD",
        "item_rest": "Correlation with the rest",
        "alpha_without": "Alpha without it",
    }
    rows = [
        [
            item["key"] + " (reversed)" * item["reverse_keyed"],
            item["prompt"],
            item["n"],
            *(_known(item[key]) for key in figures),
        ]
        for item in scale["items"]
    ]
    columns = [Column("Item"), Column("Wording"), Column("Answers", "count")]
    feldt = ""
    if scale["feldt_interval"]:
        feldt = "Feldt's interval alone is [{}, {}].".format(*map(number, scale["feldt_interval"]))
    return Section(
        f"The items of {scale['name']}",
        sentences(scale["rule"], feldt),
        tables=[
            Table(
                f"{scale['name']}: items",
                [*columns, *map(Column, figures.values())],
                rows,
                "Reversed items are described after reversal.",
            )
        ],
    )


def _known(value: float | None) -> Cell:
    return (
        Undefined("There are too few answers or items, or they never vary.")
        if value is None
        else value
    )
