"""The worker's side of a run on outcomes."""

from scoring.analyses.classifiers.compute import dataset_for, notes_on_input
from scoring.analyses.examples import Gathered
from scoring.analyses.findings import Findings, with_warnings
from scoring.analyses.kind import Parameters
from scoring.analyses.outcomes.report import outcomes_report
from scoring.learning.choices import settings_of
from scoring.learning.outcomes.training import train_outcomes
from scoring.progress import Progress


def outcomes(data: Gathered, parameters: Parameters, progress: Progress) -> Findings:
    """It stores no `Prediction`, since the pages that show those list clips by their scores."""
    settings = settings_of(parameters)
    result = train_outcomes(dataset_for(data, settings, progress), settings, progress)
    report = outcomes_report(result, settings, data.trained_on, notes_on_input(data, result))
    return with_warnings(result, report)
