"""Reports: their speed, their memory, and how often their intervals hold the true value."""

import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from benchmarks.harness import Figure, attempted, metered, seconds
from corpus.tables.writing import csv_chunks
from jobs.waiting import wait_for
from scoring.documents import document
from scoring.running import run_now
from scoring.stats import coefficients
from scoring.stats.item_bootstrap import RESAMPLES, ItemBootstrap
from scoring.stats.ratings import Ratings
from scoring.stats.variables import Scale
from studies.imports.reading import read_judgments
from studies.imports.storing import store_judgments
from studies.models import Condition
from tests.factories import make_clips, make_project
from tests.scoring.stats import coverage
from tests.scoring.studies import code

STUDIES = 2000  # which measures a coverage to about one point
OUTCOME_STUDIES = 10_000  # to half a point; they are quick, and one lies near the target


def figures() -> Iterator[Figure]:
    yield from agreement_report()
    yield from against_statsmodels(121, 3, at_least=20, timed=RESAMPLES)
    yield from against_statsmodels(100_000, 5, at_least=100, timed=50)
    yield from large_studies()
    yield from coverages()


def agreement_report() -> Iterator[Figure]:
    project, seeds = make_project("agreement"), count()
    code(project, make_clips(project, 121, speakers=40), raters=("A", "B", "C"))

    def report():
        return run_now(project, "agreement", {"seed": next(seeds)})

    def chart():
        wait_for(document(report(), "figures", stale=False).job)

    chart()  # a worker has its libraries loaded
    name = "Agreement report, 121 clips x 9 categories x 3 raters, read to stored"
    yield Figure(name, seconds(report, 5), "s", at_most=1)
    yield Figure("  with its chart drawn", seconds(chart, 5), "s", at_most=1)


def against_statsmodels(items: int, raters: int, at_least: int, timed: int) -> Iterator[Figure]:
    """Fleiss' kappa with its interval. The loop is timed for `timed` resamples and scaled up."""
    random = np.random.default_rng(0)
    shape = (items, raters)
    given = np.where(random.random(shape) < 0.6, np.c_[:items] % 4, random.integers(4, size=shape))

    def ours():
        item, rater = np.divmod(np.arange(given.size), raters)
        scale = Scale("nominal", range(4))
        ratings = Ratings(item, rater, given.ravel(), range(items), range(raters), scale)
        bootstrap = ItemBootstrap(np.arange(items), 0)
        return bootstrap.estimate(coefficients.fleiss_kappa(ratings, bootstrap))

    def tallying_each():
        for _ in range(timed):
            fleiss_kappa(aggregate_raters(given[random.integers(items, size=items)], 4)[0])

    def tallying_once():
        for _ in range(timed):
            fleiss_kappa(table[random.integers(items, size=items)])

    table = aggregate_raters(given, 4)[0]
    assert abs(ours()["value"] - fleiss_kappa(table)) < 1e-9
    took, scale = seconds(ours, 9), RESAMPLES / timed
    yield Figure(f"Interval of Fleiss' kappa, {items:,} x {raters}", took * 1000, "ms")
    for name, loop in {"each resample": tallying_each, "once": tallying_once}.items():
        faster = seconds(loop) * scale / took
        name = f"  faster than a statsmodels loop that tallies {name}"
        yield Figure(name, faster, "x", at_least=at_least)


def large_studies() -> Iterator[Figure]:
    """2,000 judges are the most that a report lists one by one."""
    peaks = []
    for judges, each in ((2000, 50), (2000, 500), (20_000, 50)):
        slug = judged_project(judges, each)
        with tempfile.TemporaryDirectory() as folder:
            _, problem, (exporting, _, peak) = attempted(
                "export", "--project", slug, "--out", folder
            )
        assert not problem, problem
        peaks.append(peak)
        _, (took, _, memory) = metered("report", "judges", "--project", slug)
        name = f"{judges * each:,} judgments by {judges:,} judges: report, by command"
        yield Figure(name, took, "s", at_most=30)
        yield Figure("  peak memory", memory, "MB", at_most=1000)
        yield Figure("  archive of the data", exporting, "s")
        yield Figure("  its peak memory", peak, "MB")
    yield Figure("Archive's memory for ten times the judgments", peaks[1] / peaks[0], "x", 1.1)


def judged_project(judges: int, each: int) -> str:
    project, random = make_project(f"judged-{judges}-{each}"), np.random.default_rng(0)
    clips = [clip.name for clip in make_clips(project, 2000, speakers=500, text=False)]
    conditions, verdicts = Condition.values, ("truthful", "deceptive")
    rows = (
        [judge, clips[clip], conditions[place % 4], verdicts[drawn % 2], drawn % 7 + 1]
        for judge in range(judges)
        for place, (clip, drawn) in enumerate(
            zip(random.choice(2000, each, False), random.integers(14, size=each), strict=True)
        )
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "judgments.csv")
        with path.open("wb") as file:
            file.writelines(
                csv_chunks(["judge", "clip", "condition", "verdict", "confidence"], rows)
            )
        store_judgments(project, None, read_judgments(path))
    return project.slug


def coverages() -> Iterator[Figure]:
    def lowest(name: str, held: dict[str, float]) -> Figure:
        worst = min(held, key=held.__getitem__)
        return Figure(f"Coverage, {name}: {worst}", 100 * held[worst], "%", at_least=93)

    for name, (plan, speakers) in coverage.JUDGING.items():
        yield lowest(name, coverage.judging_coverage(plan, speakers, STUDIES))
    yield lowest("one judge", coverage.one_judge_coverage(STUDIES))
    for name, coding in coverage.CODING.items():
        yield lowest(name, coverage.agreement_coverage(coding, STUDIES))
    for name, (speakers, signal) in coverage.PREDICTING.items():
        held = coverage.regression_coverage(speakers, signal, OUTCOME_STUDIES)
        yield lowest(f"outcomes, {name}", held)
