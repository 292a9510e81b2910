"""The worker's side of the classifier analyses."""

from typing import Any

from projects.refusal import Refusal
from scoring.analyses.classifiers.comparison_report import comparison_report
from scoring.analyses.classifiers.reproduction_report import reproduction_report
from scoring.analyses.classifiers.training_report import imported_report, training_report
from scoring.analyses.examples import Gathered
from scoring.analyses.findings import Findings, Predicted, with_warnings
from scoring.analyses.kind import Parameters
from scoring.analyses.machine_transcripts import notes_on_transcripts
from scoring.analyses.network_tools import notes_on_vectors, with_vectors
from scoring.learning.choices import Settings, settings_of
from scoring.learning.comparison import compare
from scoring.learning.dataset import Dataset
from scoring.learning.reproduction import reproduce
from scoring.learning.training import audit_imported, train
from scoring.progress import Progress
from scoring.reports.structure import Note, Report
from scoring.tracking.sampling import with_windows


def training(data: Gathered, parameters: Parameters, progress: Progress) -> Findings:
    settings = with_vectors(settings_of(parameters), data.tools)
    result = train(dataset_for(data, settings, progress), settings, progress)
    report = training_report(result, settings, data.trained_on, notes_on_input(data, result))
    return _scored(data.dataset, result, report)


def dataset_for(data: Gathered, settings: Settings, progress: Progress) -> Dataset:
    if data.trained_on and not any(clip.borrowed for clip in data.dataset.clips):
        raise Refusal(f"The project {data.trained_on} has no clips to train on.")
    return with_windows(data.dataset, settings.model, progress)


def notes_on_input(data: Gathered, result: dict[str, Any]) -> list[Note]:
    notes = data.notes_on_codes if "gestures" in result["modalities"] else []
    if "text" in result["modalities"]:
        notes = [*notes, *notes_on_transcripts(data.dataset), *notes_on_vectors(data.tools)]
    return notes


def reproduction(data: Gathered, parameters: Parameters, progress: Progress) -> Findings:
    result = reproduce(data.dataset, parameters["seed"], progress)
    notes = data.notes_on_codes + notes_on_transcripts(data.dataset)
    return Findings(result, reproduction_report(result, parameters["seed"], notes))


def imported_scores(data: Any, parameters: Parameters, progress: Progress) -> Findings:
    dataset, scores = data
    progress(0.2, "Auditing the scores")
    settings = Settings(holdout=parameters["holdout"], seed=parameters["seed"])
    result = audit_imported(dataset, scores, settings)
    return _scored(dataset, result, imported_report(result, parameters["name"]))


def comparison(data: Any, parameters: Parameters, progress: Progress) -> Findings:
    clips, runs, in_project = data
    progress(0.2, "Resampling speakers")
    rows = compare(clips, [run.scores for run in runs], parameters["seed"])
    for run, row in zip(runs, rows, strict=True):
        row |= {name: getattr(run, name) for name in ("analysis", "title", "holdout", "stale")}
    result = {"runs": rows, "runs_in_project": in_project}
    return Findings(result, comparison_report(result))


def _scored(dataset: Dataset, result: dict[str, Any], report: Report) -> Findings:
    keys = {clip.name: clip.key for clip in dataset.clips if not clip.borrowed}
    predicted = [Predicted(keys[p["clip"]], p["score"], p["label"]) for p in result["predictions"]]
    return with_warnings(result, report, predicted)
