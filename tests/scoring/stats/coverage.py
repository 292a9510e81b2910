"""How often the 95% intervals hold the true value, in seeded simulated studies."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from scoring.stats import coefficients
from scoring.stats.agreement import draw_coefficients
from scoring.stats.crowds import majority_accuracy
from scoring.stats.detection import detection
from scoring.stats.icc import intraclass_correlations
from scoring.stats.individuals import per_judge
from scoring.stats.item_bootstrap import ItemBootstrap
from scoring.stats.performance import condition_difference
from scoring.stats.plan import Plan
from scoring.stats.ratings import Ratings
from scoring.stats.regression import Fit
from scoring.stats.simulation import simulate_judgments, simulate_machine
from scoring.stats.variables import Scale
from scoring.stats.versus import machine_differences

# A few speakers give most of the clips, as in court footage.
UNEVEN = np.repeat(np.arange(40), [21, 18, 7, 6, 5, 5, 4, 4, 4, *[3] * 4, *[2] * 8, *[1] * 19])
STUDY = Plan(conditions=2, design="all", accuracy=0.58, difference=0.05)
JUDGING = {
    "40 judges, 60 clips": (replace(STUDY, judges=40, clips=60, speakers=60), None),
    "10 judges, 20 clips": (replace(STUDY, judges=10, clips=20, speakers=10), None),
    "3 judges, 120 clips": (replace(STUDY, judges=3, clips=120, speakers=120), None),
    "3 judges, 121 clips of uneven speakers": (replace(STUDY, judges=3, clips=121), UNEVEN),
    "120 judges, 12 of 60 clips each": (
        replace(STUDY, judges=120, design="once", clips_per_judge=12),
        None,
    ),
}


@dataclass(frozen=True)
class Coding:
    """Raters see an item's latent value through noise, and cut it into labels of these shares."""

    items: int
    raters: int
    shares: tuple[float, ...]
    noise: float
    kind: str = "nominal"
    missing: float = 0.0
    speakers: np.ndarray | None = None


CODING = {
    "56 clips, 2 raters": Coding(56, 2, (0.4, 0.3, 0.2, 0.1), 0.4),
    "56 clips, 2 raters, one label 90%": Coding(56, 2, (0.9, 0.1), 0.5),
    "15 clips, 2 raters, near perfect": Coding(15, 2, (0.5, 0.5), 0.1),
    "121 clips, 3 raters, near chance": Coding(121, 3, (0.55, 0.45), 2.0),
    "121 clips of uneven speakers, 2 raters": Coding(121, 2, (0.6, 0.3, 0.1), 0.5, speakers=UNEVEN),
    "40 clips, 4 raters, ordinal, 25% missing": Coding(40, 4, (0.2,) * 5, 0.6, "ordinal", 0.25),
    "40 clips, 2 raters, ordinal": Coding(40, 2, (0.1, 0.2, 0.4, 0.2, 0.1), 0.5, "ordinal"),
    "30 clips, 6 raters, interval": Coding(30, 6, tuple(np.ones(7) / 7), 1.0, "interval"),
}
# Each row's speaker, and how closely the predictions follow the outcome.
PREDICTING = {
    "12 speakers": (np.arange(12), 0.5),
    "30 speakers, no signal": (np.arange(30), 0.0),
    "30 speakers, strong signal": (np.arange(30), 0.8),
    "121 speakers": (np.arange(121), 0.5),
    "121 clips of uneven speakers": (UNEVEN, 0.5),
}


def regression_coverage(speakers, signal, studies):
    """For a fixed predictor of a five-point scale whose scores pile up at its low end."""
    random, held = np.random.default_rng(1), defaultdict(list)

    def sample(speakers):
        shared, own = random.normal(size=(2, 2, len(speakers)))
        cue, rest = (shared[:, speakers] + own) / 2**0.5
        scores = 2 + signal * cue + (1 - signal**2) ** 0.5 * rest
        return (scores.clip(1, 5) * 4).round() / 4, 2 + max(signal, 0.2) * cue

    observed, predicted = sample(np.arange(400_000))
    errors = predicted - observed
    truths = {
        "r2": 1 - np.mean(errors**2) / observed.var(),
        "correlation": np.corrcoef(observed, predicted)[0, 1],
        "rmse": np.mean(errors**2) ** 0.5,
        "mae": abs(errors).mean(),
        "bias": errors.mean(),
    }
    lead = np.mean((2 - observed) ** 2 - errors**2) / observed.var()
    for _ in range(studies):
        observed, predicted = sample(speakers)
        fit = Fit(observed, speakers)
        estimates = {key: getattr(fit, key)(predicted) for key in truths}
        estimates["lead"] = fit.lead(predicted, np.full(len(speakers), 2.0))["difference"]
        _tally(held, estimates, truths | {"lead": lead})
    return {key: float(np.mean(values)) for key, values in held.items()}


def judging_coverage(plan, speakers, studies):
    random, held = np.random.default_rng(1), defaultdict(list)
    truths = _judging_truths(plan, random)
    for seed in range(studies):
        judgments = simulate_judgments(plan, random, speakers)
        first = judgments.where(judgments.condition == 0)
        bootstrap = first.bootstrap(seed, 300)
        estimates = detection(first, bootstrap)
        estimates["majority_vote"] = majority_accuracy(first, bootstrap)
        contrasts = machine_differences(first, bootstrap, simulate_machine(plan, first, random))
        contrasts["conditions"] = condition_difference(
            judgments, judgments.bootstrap(seed, 300), 1, 0
        )
        estimates |= {key: contrast["difference"] for key, contrast in contrasts.items()}
        lies = first.is_lie.mean()
        truths["truth_bias"] = lies * (1 - plan.accuracy) + (1 - lies) * plan.accuracy
        _tally(held, estimates, truths)
    return {key: float(np.mean(values)) for key, values in held.items()}


def one_judge_coverage(studies):
    plan = replace(STUDY, judges=1, clips=121, judge_bias_spread=0, judge_skill_spread=0)
    random, held = np.random.default_rng(1), defaultdict(list)
    truths = {"accuracy": plan.accuracy, "d_prime": 2 * ndtri(plan.accuracy), "criterion": 0}
    for _ in range(studies):
        judgments = simulate_judgments(replace(plan, conditions=1), random, UNEVEN)
        row = per_judge(judgments)[0]
        _tally(held, {key: row[key] for key in truths}, truths)
    return {key: float(np.mean(values)) for key, values in held.items()}


def agreement_coverage(coding, studies):
    random, held = np.random.default_rng(1), defaultdict(list)
    population = _estimates(replace(coding, items=200_000, speakers=None), random, 0)
    truths = {key: estimate["value"] for key, estimate in population.items()}
    for seed in range(studies):
        _tally(held, _estimates(coding, random, seed), truths)
    return {key: float(np.mean(values)) for key, values in held.items()}


def _judging_truths(plan, random):
    """The majority's true accuracy has no closed form, so it is averaged over many crowds."""
    votes = []
    for _ in range(3000):
        judgments = simulate_judgments(plan, random)
        first = judgments.where(judgments.condition == 0)
        margins = first.per_clip(2.0 * first.correct - 1)[first.per_clip() > 0]
        votes.append((np.sign(margins).mean() + 1) / 2)
    return dict.fromkeys(["accuracy", "lie_accuracy", "truth_accuracy"], plan.accuracy) | {
        "d_prime": 2 * ndtri(plan.accuracy),
        "criterion": 0,
        "majority_vote": np.mean(votes),
        "conditions": plan.difference,
        "versus_average_judge": plan.difference,
        "versus_majority_vote": plan.accuracy + plan.difference - np.mean(votes),
    }


def _estimates(coding, random, seed):
    speakers = np.arange(coding.items) if coding.speakers is None else coding.speakers
    latent = (
        random.normal(size=coding.items)[speakers] + random.normal(size=coding.items)
    ) / 2**0.5
    item, rater = np.nonzero(random.random((coding.items, coding.raters)) >= coding.missing)
    seen = (latent[item] + random.normal(0, coding.noise, len(item))) / np.hypot(1, coding.noise)
    level = np.searchsorted(ndtri(np.cumsum(coding.shares)[:-1]), seen)
    scale = Scale(coding.kind, range(len(coding.shares)))
    ratings = Ratings(item, rater, level, range(coding.items), range(coding.raters), scale)
    bootstrap = ItemBootstrap(speakers, seed)
    drawn = draw_coefficients(ratings, bootstrap)
    drawn["specific_agreement"] = coefficients.specific_agreement(ratings, bootstrap, 1)
    estimates = {key: bootstrap.estimate(each) for key, each in drawn.items()}
    return estimates | (intraclass_correlations(ratings) if coding.kind == "interval" else {})


def _tally(held, estimates, truths):
    for key, estimate in estimates.items():
        if estimate["low"] is not None:
            held[key].append(estimate["low"] <= truths[key] <= estimate["high"])
