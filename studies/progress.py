"""How far studies have got. This reads no trials, so it stays quick at any size."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from projects.models import Project
from studies import slots
from studies.models import Participant, Status, Study
from studies.ratings import omitted_by_study

ONLINE_MINUTES = 5


@dataclass
class Progress:
    """`judgments` are those of the people who count: the active and the complete."""

    study: Study
    active: int = 0
    complete: int = 0
    dropout: int = 0
    surplus: int = 0
    excluded: int = 0
    withdrawn: int = 0
    online: int = 0
    failed_checks: int = 0
    playback_failures: int = 0
    judgments: int = 0
    omitted: Set[int] = frozenset()

    @cached_property
    def judges_needed(self) -> int | None:
        """Fewer than planned, once the slots that remain hold only excluded speakers' clips."""
        study, taken = self.study, self.active + self.complete
        if (
            self.omitted
            and not study.is_imported
            and not slots.has_room(study, taken, self.omitted)
        ):
            return taken
        return study.judges_needed

    @property
    def people(self) -> int:
        return sum(getattr(self, status) for status in Status.values)

    @property
    def is_full(self) -> bool:
        return self.complete == self.judges_needed


def project_progress(project: Project) -> list[Progress]:
    """Newest study first."""
    return _progress(project.pk, project.studies.order_by("-pk").defer("dealt", "clips"))


def study_progress(study: Study) -> Progress:
    slots.expire(study)
    return _progress(study.project_id, [study])[0]


def _progress(project: int, studies: Iterable[Study]) -> list[Progress]:
    studies = list(studies)
    recently = timezone.now() - timedelta(minutes=ONLINE_MINUTES)
    groups = (
        Participant.objects.with_status()
        .filter(study__in=studies)
        .values("study", "status")
        .annotate(
            people=Count("pk"),
            online=Count("pk", filter=Q(seen_at__gt=recently, completed_at=None, withdrawn=False)),
            failing=Count("pk", filter=Q(failed_checks__gt=0)),
            failures=Sum("playback_failures"),
            judgments=Sum(F("judged") - F("skipped")),
        )
    )
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for group in groups:
        counts = group["status"] in (Status.ACTIVE, Status.COMPLETE)
        totals[group["study"]].update(
            {group["status"]: group["people"]},
            online=group["online"] * (group["status"] != Status.DROPOUT),
            failed_checks=group["failing"],
            playback_failures=group["failures"],
            judgments=group["judgments"] * counts,
        )
    omitted = omitted_by_study(project, studies)
    return [Progress(study, omitted=omitted[study.pk], **totals[study.pk]) for study in studies]
