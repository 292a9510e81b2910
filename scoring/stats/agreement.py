"""Every agreement statistic that suits a variable, and their averages over variables."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from scoring.progress import Progress, silent
from scoring.stats import coefficients
from scoring.stats.estimate import undefined
from scoring.stats.icc import intraclass_correlations
from scoring.stats.item_bootstrap import RESAMPLES, Drawn, ItemBootstrap
from scoring.stats.labels import confusions, label_agreement
from scoring.stats.ratings import Ratings
from scoring.stats.variables import MOST_LEVELS, Variable, level_name

MOST_LEVELS_SHOWN = 30
MOST_PAIRED_RATERS = 30
_EXACT_MATCHES = {
    "percent_agreement": coefficients.percent_agreement,
    "fleiss_kappa": coefficients.fleiss_kappa,
    "gwet_ac1": coefficients.gwet_ac1,
}


def agreement(
    variables: Sequence[Variable],
    seed: int,
    speakers: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """`speakers` gives each item's speaker, where items of one speaker are to be drawn together."""
    items = sorted({item for variable in variables for item in variable.items})
    units = [speakers[item] for item in items] if speakers else items
    bootstrap = ItemBootstrap(units, seed)
    results, drawn = {}, {}
    for done, variable in enumerate(variables):
        progress(done / len(variables), f"Agreement on {variable.name}")
        ratings = Ratings.of(variable, items)
        drawn[variable.name] = draw_coefficients(ratings, bootstrap)
        results[variable.name] = variable_agreement(ratings, bootstrap, drawn[variable.name])
        results[variable.name]["levels_declared"] = bool(variable.scale.levels)
    return {
        "variables": results,
        "macro_average": _macro_average(results, drawn, bootstrap),
        "raters": sorted({rater for variable in variables for rater in variable.raters}),
        "items": len(items),
        "resamples": RESAMPLES,
        "speakers_drawn_together": len(set(units)) < len(items),
    }


def draw_coefficients(ratings: Ratings, bootstrap: ItemBootstrap) -> dict[str, Drawn]:
    drawn = {}
    if ratings.levels <= MOST_LEVELS[ratings.scale.kind]:
        drawn = {key: draw(ratings, bootstrap) for key, draw in _EXACT_MATCHES.items()}
        if len(raters := _paired_raters(ratings)) == 2:
            drawn |= _cohens(ratings, bootstrap, (raters[0], raters[1]))
    alpha = coefficients.krippendorff_alpha(ratings, bootstrap, ratings.scale.kind)
    return drawn | {"krippendorff_alpha": alpha}


def variable_agreement(
    ratings: Ratings, bootstrap: ItemBootstrap, drawn: Mapping[str, Drawn]
) -> dict[str, Any]:
    """The estimates by name, with the counts, the pairs of raters and which estimate leads."""
    raters, few_levels = _paired_raters(ratings), "percent_agreement" in drawn
    result: dict[str, Any] = {key: bootstrap.estimate(each) for key, each in drawn.items()}
    if not few_levels:
        reason = "It counts exact matches, which mean little among so many different values."
        for key in [*_EXACT_MATCHES, *["cohen_kappa"] * (len(raters) == 2)]:
            result[key] = undefined(coefficients.NAMES[key], len(ratings.shared), reason)
    if ratings.scale.kind != "nominal":
        result |= intraclass_correlations(ratings)
    pairs = []
    if few_levels and 2 < len(raters) <= MOST_PAIRED_RATERS:
        for pair in combinations(raters, 2):
            cohens = _cohens(ratings, bootstrap, pair)
            if len(cohens["cohen_kappa"].items):
                estimates = {key: bootstrap.estimate(each) for key, each in cohens.items()}
                pairs.append({"raters": [ratings.raters[rater] for rater in pair], **estimates})
    shares = np.bincount(ratings.level, minlength=1) / max(len(ratings.level), 1)
    result |= {
        "scale": ratings.scale.kind,
        "levels": [level_name(level) for level in ratings.scale.levels] if few_levels else [],
        "items": int(np.count_nonzero(ratings.per_item)),
        "shared_items": len(ratings.shared),
        "raters": len(raters),
        "ratings": len(ratings.item),
        "pairs": pairs,
        "commonest": {
            "label": level_name(ratings.scale.levels[int(shares.argmax())]),
            "share": float(shares.max()),
        },
    }
    if ratings.scale.kind != "interval" and ratings.levels <= MOST_LEVELS_SHOWN and shares.any():
        result |= {"labels": label_agreement(ratings, bootstrap), "confusions": confusions(ratings)}
    return result | {"lead": _lead(result), "skewed": _skewed(result)}


def _paired_raters(ratings: Ratings) -> list[int]:
    """A rater who shares no item with anyone does not stop the other two being a pair."""
    raters = ratings.overlapping_raters if len(ratings.shared) else np.unique(ratings.rater)
    return raters.tolist()


def _cohens(ratings: Ratings, bootstrap: ItemBootstrap, pair: tuple[int, int]) -> dict[str, Drawn]:
    keys = ["cohen_kappa"] if ratings.scale.kind == "nominal" else list(coefficients.POWERS)
    return {key: coefficients.cohen_kappa(ratings, bootstrap, pair, key) for key in keys}


def _lead(result: Mapping[str, Any]) -> str:
    """The one coefficient that suits the scale and the design."""
    if result["scale"] == "nominal":
        return "cohen_kappa" if "cohen_kappa" in result else "fleiss_kappa"
    if result["scale"] == "ordinal" and "cohen_kappa_quadratic" in result:
        return "cohen_kappa_quadratic"
    complete = result["icc2"]["n"] == result["shared_items"]
    return "icc2" if result["scale"] == "interval" and complete else "krippendorff_alpha"


def _skewed(result: Mapping[str, Any]) -> bool:
    """Whether one label is so common that raters agree often and kappa is low all the same."""
    agreed, kappa = result["percent_agreement"]["value"], result[_lead(result)]["value"]
    if agreed is None or result["scale"] == "interval":
        return False
    return result["commonest"]["share"] >= 0.75 and agreed >= 0.75 and (kappa or 0) < 0.6


def _macro_average(
    results: Mapping[str, Any], drawn: Mapping[str, Mapping[str, Drawn]], bootstrap: ItemBootstrap
) -> dict[str, Any] | None:
    """Unweighted means over the variables that share the commonest lead coefficient.

    All variables were drawn with the same weights, so the mean of draws is a draw of the mean.
    """
    leads = Counter(r["lead"] for name, r in results.items() if r["lead"] in drawn[name])
    if max(leads.values(), default=0) < 2:
        return None
    lead = leads.most_common(1)[0][0]
    names = [name for name in results if results[name]["lead"] == lead]
    average: dict[str, Any] = {"lead": lead, "variables": names}
    for key in (key for key in drawn[names[0]] if all(key in drawn[name] for name in names)):
        every = [drawn[name][key] for name in names]
        defined = [each for each in every if each.defined] or every
        mean = replace(
            defined[0],
            draws=np.mean([each.draws for each in defined], axis=0),
            items=np.unique(np.concatenate([each.items for each in defined])),
        )
        average[key] = bootstrap.estimate(mean)
    return average
