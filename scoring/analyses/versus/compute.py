from dataclasses import asdict
from typing import Any

import numpy as np

from projects.refusal import Refusal
from scoring.analyses.findings import Findings
from scoring.analyses.judges.compute import as_judgments
from scoring.analyses.judges.data import condition_title
from scoring.analyses.versus.data import (
    MODALITIES,
    Classifier,
    Contest,
    features_for,
    trained_classifier,
)
from scoring.analyses.versus.report import versus_report
from scoring.learning.choices import (
    MODELS,
    RECOMMENDED,
    Settings,
    holdout_title,
)
from scoring.learning.dataset import Dataset
from scoring.learning.models import model_named
from scoring.learning.performance import says_lie
from scoring.learning.plans import plan
from scoring.learning.training import held_out_scores, model_for
from scoring.progress import Progress, Tick, stage
from scoring.stats.versus import Machine, humans_versus_machine


def compute(contest: Contest, parameters: dict[str, Any], progress: Progress) -> Findings:
    verdicts, seed = contest.verdicts, parameters["seed"]
    classifiers, obstacles = dict(contest.chosen), dict(contest.too_large)
    untrained = [name for name in verdicts.conditions if name not in {*classifiers, *obstacles}]
    for done, name in enumerate(untrained):
        start, end = (0.8 * step / len(untrained) for step in (done, done + 1))
        tick = stage(progress, start, end, f"Training for {condition_title(name).lower()}")
        try:
            classifiers[name] = _recommended(contest.dataset, name, seed, tick)
        except Refusal as refusal:
            obstacles[name] = str(refusal)
    progress(0.8, "Resampling judges and speakers")
    machines = {}
    for name, classifier in classifiers.items():
        predicted = (classifier.predictions.get(clip, (np.nan, False)) for clip in verdicts.clips)
        scores, lies = zip(*predicted, strict=True)
        machines[name] = Machine(np.array(scores), np.array(lies))
    result = humans_versus_machine(as_judgments(verdicts), machines, seed)
    for name, condition in result["conditions"].items():
        if condition["machine"]:
            condition["model"] = asdict(classifiers[name])
            del condition["model"]["predictions"]
        else:
            unscored = "The classifier scored none of the clips that were judged."
            condition["no_model"] = obstacles.get(name, unscored)
    result["other_runs"] = contest.other_runs
    return Findings(result, versus_report(result, contest, seed))


def _recommended(dataset: Dataset, condition: str, seed: int, tick: Tick) -> Classifier:
    features = features_for(condition)
    if len(MODALITIES[condition]) > 1:  # whichever of them the clips have
        had = plan(dataset, Settings(seed=seed)).settings.features
        features = [name for name in features if name in had] or features[-1:]
    scores = held_out_scores(dataset, features, seed, tick)
    lies = says_lie(np.array(list(scores.values()))).tolist()
    predictions = dict(zip(scores, zip(scores.values(), lies, strict=True), strict=True))
    held_out = holdout_title("speaker", any(clip.speaker for clip in dataset.clips))
    model = model_for(dataset, RECOMMENDED)
    title = f"{MODELS[model]}, {held_out.lower()}"
    return trained_classifier(title, features, predictions, model_named(model).method)
