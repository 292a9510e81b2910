"""The features of a project's signals. The web process imports this: it needs no NumPy."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.module_loading import import_string

from corpus.models import Signal
from corpus.signals.library import current_signals
from jobs.models import Job, Queue, State
from jobs.queue import enqueue
from projects import audit
from projects.models import Project, User
from scoring.models import SignalMeasurement
from scoring.perception.physiology.names import FEATURES, VERSION

MEASURE = "scoring.signals.measuring.measure_signals"
NAMES = [name for names in FEATURES.values() for name in names]


def unmeasured(project: Project) -> QuerySet[Signal]:
    return current_signals(project).exclude(measurement__version=VERSION)


def measurements(project: Project) -> QuerySet[SignalMeasurement]:
    return SignalMeasurement.objects.filter(
        signal__clip__project=project, signal__current=True, version=VERSION
    )


def start_measuring(project: Project, actor: User | None = None) -> Job:
    if actor:
        audit.record(project, actor, "started the measuring of signals")
    return enqueue(project, "Measure the signals", MEASURE, queue=Queue.MEDIA, key=MEASURE)


def latest_job(project: Project) -> Job | None:
    """Every state is named, as the index has it before the key."""
    return project.jobs.filter(state__in=State.values, key=MEASURE).order_by("created_at").last()


def signals_by_clip(project: Project) -> tuple[dict[int, dict], dict[int, dict]]:
    """Features and time series, for workers. What no job has reached yet is measured now."""
    if unmeasured(project).exists():
        import_string("scoring.signals.measuring.measure_outstanding")(project)
    values: dict[int, dict] = defaultdict(dict)
    series: dict[int, dict] = defaultdict(dict)
    rows = measurements(project).order_by("signal__channel")
    for clip, channel, found, data in rows.values_list(
        "signal__clip", "signal__channel", "values", "series"
    ):
        values[clip] |= found
        series[clip][channel] = bytes(data)
    # In order of name, because PostgreSQL does not keep the order of a JSON object.
    return {clip: dict(sorted(found.items())) for clip, found in values.items()}, series


def feature_rows(project: Project) -> Iterator[list[object]]:
    """Each measured clip's name, then its `NAMES`."""
    values: dict[str, dict] = defaultdict(dict)
    rows = measurements(project).order_by("signal__clip__key")
    for clip, found in rows.values_list("signal__clip__name", "values").iterator():
        values[clip] |= found
    return ([clip, *map(found.get, NAMES)] for clip, found in values.items())
