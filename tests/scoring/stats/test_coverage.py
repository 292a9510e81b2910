"""A short run of the coverage simulation; `python -m benchmarks statistics` runs it in full.

Three hundred studies measure one coverage to about three points, so the mean is held to 93%.
"""

import numpy as np
import pytest

from tests.scoring.stats import coverage


def assert_covers(coverages):
    assert 0.93 <= np.mean(list(coverages.values())) < 0.995
    assert min(coverages.values()) >= 0.91, coverages


@pytest.mark.parametrize("name", ["10 judges, 20 clips", "3 judges, 121 clips of uneven speakers"])
def test_intervals_over_judges_and_speakers_cover(name):
    assert_covers(coverage.judging_coverage(*coverage.JUDGING[name], studies=300))


@pytest.mark.parametrize(
    "name", ["56 clips, 2 raters, one label 90%", "40 clips, 2 raters, ordinal"]
)
def test_intervals_of_agreement_cover(name):
    assert_covers(coverage.agreement_coverage(coverage.CODING[name], studies=300))


@pytest.mark.slow
@pytest.mark.parametrize("name", coverage.PREDICTING)
def test_intervals_of_predictions_cover(name):
    assert_covers(coverage.regression_coverage(*coverage.PREDICTING[name], studies=300))
