"""What a kind can watch. Each gives a string that changes with the data, without reading it."""

from django.db.models import Count, Exists, Max, OuterRef
from django.utils.module_loading import import_string

from corpus.library import clips_revision
from corpus.outcomes.catalogue import outcomes_revision
from projects.models import Project
from scoring.measuring.steps import STEPS
from scoring.models import Measurement, Prediction
from scoring.perception.physiology.names import VERSION as SIGNALS_VERSION


def predictions_revision(project: Project) -> str:
    runs = project.analyses.filter(Exists(Prediction.objects.filter(analysis=OuterRef("pk"))))
    return "{count} {latest}".format(**runs.aggregate(count=Count("pk"), latest=Max("pk")))


def measurements_revision(project: Project) -> str:
    versions = {name: step.version for name, step in STEPS.items()} | {"signals": SIGNALS_VERSION}
    rows = Measurement.objects.filter(recording__in=project.clips.values("recording"))
    totals = rows.aggregate(count=Count("measured_at"), latest=Max("measured_at"))
    return "{count} {latest} {versions}".format(**totals, versions=versions)


def codes_revision(project: Project) -> str:
    return import_string("annotation.revision.codes_revision")(project)


def answers_revision(project: Project) -> str:
    return import_string("studies.revision.answers_revision")(project)


CLIPS = clips_revision
CODES = codes_revision
ANSWERS = answers_revision
MEASUREMENTS = measurements_revision
OUTCOME_VALUES = outcomes_revision
PREDICTIONS = predictions_revision
