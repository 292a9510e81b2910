"""Reading a project's outcomes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Avg, Count, Max, Min, Q, QuerySet, Value
from django.http import Http404

from corpus.models import Outcome, Source
from corpus.names import column_key
from projects.models import Project
from projects.refusal import Refusal


@dataclass(frozen=True)
class Summary:
    """One outcome, over its current values. Its `id` is that of its first remaining record."""

    id: int
    key: str
    name: str
    per_speaker: bool
    count: int
    mean: float | None
    lowest: float | None
    highest: float | None
    sources: list[str]

    @property
    def unit(self) -> str:
        return "speaker" if self.per_speaker else "clip"

    @property
    def source_labels(self) -> list[str]:
        return [str(Source(source).label) for source in self.sources]


def current_values(project: Project) -> QuerySet[Outcome]:
    return project.outcomes.filter(current=True, value__isnull=False)


def records_of(project: Project, outcome: Summary) -> QuerySet[Outcome]:
    return project.outcomes.filter(key=outcome.key, clip__isnull=outcome.per_speaker)


def summaries(project: Project, **among: Any) -> list[Summary]:
    """In the order in which they were first stored, which is that of a table or questionnaire."""
    now = Q(current=True, value__isnull=False)
    rows = _by_outcome(
        project.outcomes.filter(**among),
        count=Count("pk", filter=now),
        mean=Avg("value", filter=now),
        lowest=Min("value", filter=now),
        highest=Max("value", filter=now),
        **{f"from_{n}": Count("pk", filter=now & Q(source=s)) for n, s in enumerate(Source)},
    )
    return [
        Summary(
            id=row["first"],
            name=row["title"],
            sources=[source for n, source in enumerate(Source.values) if row[f"from_{n}"]],
            **{
                name: row[name]
                for name in ("key", "per_speaker", "count", "mean", "lowest", "highest")
            },
        )
        for row in rows
    ]


def names_with_values(project: Project) -> list[tuple[str, bool]]:
    """Each with whether it belongs to speakers, in the order of `summaries`, in half its time."""
    rows = _by_outcome(project.outcomes.all(), count=Count("value", filter=Q(current=True)))
    return [(row["title"], row["per_speaker"]) for row in rows if row["count"]]


def _by_outcome(records: QuerySet[Outcome], **totals: Any) -> QuerySet[Outcome, Any]:
    """Speakers' and clips' apart, so that the database reads each from an index without sorting."""
    speakers, clips = (
        records.filter(clip__isnull=own)
        .values("key")
        .annotate(per_speaker=Value(own), first=Min("pk"), title=Min("name"), **totals)
        for own in (True, False)
    )
    return speakers.union(clips, all=True).order_by("first")


def outcome_of(project: Project, outcome_id: int) -> Summary:
    for outcome in summaries(project, key__in=project.outcomes.filter(pk=outcome_id).values("key")):
        if outcome.id == outcome_id:
            return outcome
    raise Http404


def history(project: Project, outcome: Summary) -> QuerySet[Outcome]:
    """By name, each value followed by those that it replaced."""
    records = records_of(project, outcome).select_related("speaker", "clip")
    return records.order_by(f"{outcome.unit}__key", "-pk")


def outcomes_named(project: Project, names: Iterable[str]) -> list[Summary]:
    known, found = summaries(project), []
    for name in names:
        matches = [each for each in known if each.key == column_key(name) and each.count]
        if not matches:
            raise Refusal(f"The project {project.name} has no values of the outcome “{name}”.")
        if len(matches) > 1:
            raise Refusal(
                f"Both speakers and clips have an outcome “{name}”. Delete the clips' one, and "
                "import it under another name."
            )
        found += matches
    return found


def values_by_clip(project: Project, outcome: Summary) -> dict[int, float]:
    """A speaker's value is given for each of their clips."""
    owner = "speaker__clips" if outcome.per_speaker else "clip"
    rows = records_of(project, outcome).filter(current=True).values_list(owner, "value")
    return {clip: value for clip, value in rows if clip and value is not None}


def outcomes_revision(project: Project) -> str:
    totals = project.outcomes.aggregate(count=Count("pk"), latest=Max("pk"))
    return "{count} {latest}".format(**totals)
