from typing import Any

import numpy as np

from projects.refusal import Refusal
from scoring.analyses.findings import Findings
from scoring.analyses.raters.data import Contest, ModelRun
from scoring.analyses.raters.report import contest_report
from scoring.analyses.scales.compute import Ratings
from scoring.learning.outcomes.performance import CORRELATION
from scoring.progress import Progress
from scoring.stats.corrections import correct_together
from scoring.stats.dependent import compare_correlations, williams_t
from scoring.stats.regression import Fit
from studies.scales.answers import Answers

FIGURES = ("r2", "correlation", "rmse", "mae")


def compute(data: Contest, parameters: dict[str, Any], progress: Progress) -> Findings:
    seed, scales = parameters["seed"], []
    for done, answers in enumerate(data.ratings.scales):
        progress(done / len(data.ratings.scales), answers.name)
        scales.append(_scale(answers, data.run, seed))
    tests = correct_together(scale["difference"] for scale in scales)
    correct_together(scale["textbook_difference"] for scale in scales)
    result = {"run": data.run.number, "tests": tests, "scales": scales}
    report = contest_report(result, data, seed)
    return Findings({"summary": report.summary, **result}, report)


def _scale(answers: Answers, run: ModelRun, seed: int) -> dict[str, Any]:
    outcome, means = run.outcomes[answers.name], Ratings(answers).means()
    rows = [row for row in outcome["predictions"] if row["speaker"] in means]
    if not rows:
        raise Refusal(f"No speaker has both a rating and a prediction of “{answers.name}”.")
    speakers = [row["speaker"] for row in rows]
    observed, predicted, baseline = (
        np.array([row[key] for row in rows]) for key in ("observed", "predicted", "training_mean")
    )
    rated = np.array([means[speaker] for speaker in speakers])
    # As the run itself does, since holding out a high value lowers the training mean.
    model = predicted - baseline
    share = len(rows) / outcome["n"] if run.cross_validated else 0
    # On all of the run's speakers, these intervals are as wide as the run's own.
    fit = Fit(observed, speakers, widening=(1 + share) ** 0.5)
    points = zip(
        observed.tolist(), predicted.tolist(), baseline.tolist(), rated.tolist(), strict=True
    )
    standard, t = compare_correlations(observed, model, rated), None
    if standard["p"] is not None:
        r = np.corrcoef([observed, model, rated])
        t = williams_t(r[0, 1], r[0, 2], r[1, 2], len(rows))
    return {
        "name": answers.name,
        "sources": outcome["sources"],
        "n": len(rows),
        "rated_only": len(means) - len(rows),
        "model_on_all": {key: outcome[key] for key in ("n", *FIGURES)},
        "model": {
            "r2": fit.r2(predicted),
            "correlation": fit.correlation(model) | {"definition": CORRELATION},
            "rmse": fit.rmse(predicted),
            "mae": fit.mae(predicted),
        },
        "raters_correlation": Fit(observed, speakers).correlation(rated),
        "model_with_raters": Fit(rated, speakers).correlation(model),
        "difference": compare_correlations(observed, model, rated, share),
        "textbook_difference": standard | {"t": t, "df": len(rows) - 3},
        "trained_share": share,
        "raters": Ratings(answers, among=speakers).reliability(seed),
        # Without names and in the order of the criterion, so that no row leads back to a person.
        "points": sorted(map(list, points)),
    }
