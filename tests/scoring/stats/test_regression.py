import numpy as np
import pytest
from scipy.stats import pearsonr, t
from sklearn import metrics

from scoring.stats.regression import Fit

MEASURES = ("r2", "correlation", "rmse", "mae", "bias")


def sample(seed, size=40):
    random = np.random.default_rng(seed)
    observed = random.normal(size=size)
    return observed, random.uniform(-1, 1) * observed + random.normal(size=size)


@pytest.mark.parametrize(("seed", "scale", "shift"), [(0, 1, 0), (1, 1e-8, 0), (2, 30, 1e7)])
def test_figures_match_scikit_learn_and_scipy_in_any_units(seed, scale, shift):
    observed, predicted = (each * scale + shift for each in sample(seed))
    fit = Fit(observed, np.arange(40) // 2)
    expected = (
        metrics.r2_score(observed, predicted),
        pearsonr(observed, predicted).statistic,
        metrics.root_mean_squared_error(observed, predicted),
        metrics.mean_absolute_error(observed, predicted),
        np.mean(predicted - observed),
    )
    for name, value in zip(MEASURES, expected, strict=True):
        found = getattr(fit, name)(predicted)
        assert found["value"] == pytest.approx(value, rel=1e-8, abs=0)
        assert found["low"] < found["value"] < found["high"]
    rival = predicted[::-1]
    lead = fit.lead(predicted, rival)["difference"]["value"]
    assert lead == pytest.approx(expected[0] - metrics.r2_score(observed, rival))


def test_the_interval_of_a_correlation_is_fishers_for_normal_data():
    observed, predicted = sample(3, 500)
    found = Fit(observed, range(500)).correlation(predicted)
    expected = pearsonr(observed, predicted).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(expected, abs=0.01)


def test_copying_each_speakers_row_adds_no_certainty():
    observed, predicted = sample(4)
    once = Fit(observed, range(40)).r2(predicted)
    copied = Fit(observed.repeat(5), np.arange(40).repeat(5)).r2(predicted.repeat(5))
    assert (copied["low"], copied["high"]) == pytest.approx((once["low"], once["high"]))


def test_widening_stretches_an_interval_and_leaves_its_value():
    observed, predicted = sample(7)
    plain, wide = (Fit(observed, range(40), widening=w).correlation(predicted) for w in (1, 2))
    widths = [np.arctanh(each["high"]) - np.arctanh(each["low"]) for each in (plain, wide)]
    assert (wide["value"], widths[1]) == pytest.approx((plain["value"], 2 * widths[0]))


def test_a_missing_prediction_leaves_its_row_out():
    observed, predicted = sample(5)
    predicted[:10] = np.nan
    found = Fit(observed, range(40)).r2(predicted)
    assert found["n"] == 30
    assert found["value"] == pytest.approx(metrics.r2_score(observed[10:], predicted[10:]))


def test_what_cannot_be_computed_says_why():
    observed, predicted = sample(6)
    fit = Fit(observed, range(40))
    for found, reason in [
        (fit.correlation(np.full(40, 0.1)), "predictions are all the same"),
        (Fit(np.full(40, 0.1), range(40)).r2(predicted), "observed values are all the same"),
        (fit.rmse(np.full(40, np.nan)), "nothing"),
    ]:
        assert found["value"] is None
        assert reason in found["reason"]
    for found, reason in [
        (fit.r2(observed), "perfect"),
        (fit.correlation(observed), "perfect"),
        (Fit(observed, np.arange(40) % 3).mae(predicted), "at least 4 speakers"),
    ]:
        assert found["value"] is not None
        assert found["low"] is None
        assert reason in found["reason"]


def test_an_interval_is_the_jackknife_over_speakers_done_by_hand():
    observed, predicted = sample(8)
    speakers = np.minimum(np.arange(40), 25)  # the last one has 15 rows
    logs = [
        np.log(1 - metrics.r2_score(observed[speakers != out], predicted[speakers != out]))
        for out in range(-1, 26)
    ]
    error = np.sqrt(25 / 26 * np.sum(np.subtract(logs[1:], logs[0]) ** 2))
    bounds = t.interval(0.95, 40**2 / (25 + 15**2) - 1, logs[0], error)
    found = Fit(observed, speakers).r2(predicted)
    assert [found["high"], found["low"]] == pytest.approx(1 - np.exp(bounds))


@pytest.mark.parametrize("seed", range(12))
def test_a_lead_has_p_below_05_exactly_when_its_interval_leaves_out_zero(seed):
    observed, noisy = sample(seed)
    lead = Fit(observed, np.arange(40) // 3, widening=1.4).lead(noisy / 2, np.zeros(40))
    excludes = lead["difference"]["low"] > 0 or lead["difference"]["high"] < 0
    assert excludes == (lead["p"] < 0.05)


def test_a_figure_that_rests_on_one_speaker_has_no_interval():
    observed, predicted = np.r_[4.3, np.full(19, 1.1)], sample(9, 20)[1]
    fit = Fit(observed, range(20))
    one_error = fit.rmse(observed + np.eye(20)[3])
    lead = fit.lead(predicted, -predicted)
    for found in (fit.r2(predicted), fit.correlation(predicted), lead["difference"], one_error):
        assert found["value"] is not None
        assert (found["low"], "Without one of the speakers" in found["reason"]) == (None, True)
    assert lead["p"] is None
