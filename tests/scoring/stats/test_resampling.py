from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from statsmodels.stats.multitest import multipletests

from scoring.stats.corrections import holm
from scoring.stats.resampling import Bootstrap


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_matches_statsmodels_and_skips_missing_tests(p_values):
    *adjusted, missing = holm([*p_values, None])
    with patch("gc.collect"):  # statsmodels collects on every call, which takes half a second here
        assert adjusted == pytest.approx(multipletests(p_values, method="holm")[1])
    assert missing is None


@pytest.mark.parametrize("clips", [30, 3000])
def test_auc_is_exact_with_ties_and_with_many_scores(clips):
    random = np.random.default_rng(0)
    lie = np.arange(clips) % 2 == 0
    scores = (random.normal(size=clips) + lie).round(1 if clips < 100 else 6)
    estimate = Bootstrap(np.arange(clips) // 3, 0, resamples=200).auc(scores, lie, "AUC")
    assert estimate["value"] == pytest.approx(roc_auc_score(lie, scores), abs=1e-12)


def test_many_clips_of_few_speakers_count_as_few():
    speakers = np.arange(200) // 20
    together, apart = (
        Bootstrap(units, 0).share(speakers < 7, "share") for units in (speakers, np.arange(200))
    )
    assert together["value"] == apart["value"] == pytest.approx(0.7)
    assert together["low"] < 0.4 < 0.6 < apart["low"]


def test_a_perfect_score_and_a_constant_difference_keep_their_uncertainty():
    bootstrap = Bootstrap(np.arange(10), 0)
    assert 0.6 < bootstrap.share(np.ones(10), "share")["low"] < 0.8
    same = bootstrap.contrast(bootstrap.mean(np.zeros(10)), bootstrap.support(), "difference")
    assert same["difference"]["low"] < -0.2 and same["p"] == 1


@given(st.lists(st.sampled_from([-1, 0, 1, 1]), min_size=4, max_size=40), st.integers(1, 4))
def test_p_is_below_05_exactly_when_the_interval_leaves_out_zero(differences, judges):
    rows = np.arange(len(differences))
    bootstrap = Bootstrap(rows // 2, 0, rows % judges, resamples=200)
    contrast = bootstrap.contrast(bootstrap.mean(differences), bootstrap.support(), "difference")
    excludes = contrast["difference"]["low"] > 0 or contrast["difference"]["high"] < 0
    assert excludes == (contrast["p"] < 0.05)


def test_one_speaker_has_a_value_but_no_interval():
    estimate = Bootstrap(["a"] * 4, 0).share([1, 1, 0, 1], "share")
    assert (estimate["value"], estimate["low"]) == (0.75, None)
    assert "two speakers" in estimate["reason"]


@pytest.mark.parametrize("crossed", [False, True])
def test_very_many_speakers_and_judges_share_weights_and_keep_their_variance(crossed):
    random, rows = np.random.default_rng(0), np.arange(40_000)
    speakers, judges = rows // 2, random.permutation(rows) // 5
    # Neighbours are alike, so blocks that were not random would overstate the variance.
    values = np.sort(random.normal(size=20_000))[speakers] + random.normal(size=len(rows))
    values += crossed * random.normal(size=8000)[judges]
    bootstrap = Bootstrap(speakers, 0, judges if crossed else None, 1000)
    found = bootstrap.contrast(bootstrap.mean(values), bootstrap.support(), "mean", np.inf)
    error = (1 / 20_000 + 1 / 40_000 + crossed / 8000) ** 0.5
    assert found["difference"]["high"] - values.mean() == pytest.approx(1.96 * error, rel=0.07)
