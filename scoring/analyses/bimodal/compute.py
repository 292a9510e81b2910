"""The worker's side of the bimodal experiments."""

from scoring.analyses.bimodal.report import bimodal_report
from scoring.analyses.classifiers.compute import notes_on_input
from scoring.analyses.examples import Gathered
from scoring.analyses.findings import Findings, Predicted, with_warnings
from scoring.analyses.kind import Parameters
from scoring.analyses.network_tools import with_vectors
from scoring.learning.choices import NETWORKS, settings_of
from scoring.learning.performance import label_of
from scoring.learning.topic_experiments import run_experiments
from scoring.progress import Progress


def compute(data: Gathered, parameters: Parameters, progress: Progress) -> Findings:
    settings = with_vectors(settings_of(parameters), data.tools)
    result, whole, trainings = run_experiments(
        data.dataset, parameters["modalities"], settings, progress
    )
    report = bimodal_report(result, settings.seed, notes_on_input(data, result))
    predicted = [
        Predicted(clip.key, score, label_of(score), _name(model, training.topic))
        for training in trainings
        for (model, _), scored in training.scored.items()
        if model in NETWORKS
        for clip, score in zip(whole.clips, scored.scores[:, 0].tolist(), strict=True)
    ]
    return with_warnings(result, report, predicted)


def _name(model: str, topic: str) -> str:
    return f"{model}, trained on {topic[:150]}" if topic else model
