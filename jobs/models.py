from django.db import models
from django.utils import timezone

from projects.models import Project


class State(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)
ERRAND = "jobs.errands.carry_out"


class Queue(models.TextChoices):
    """A transcode never delays a report, and neither delays an import or a launch."""

    GENERAL = "general"
    MEDIA = "media"
    ERRANDS = "errands"


class Job(models.Model):
    """The truth about a piece of background work. The broker only wakes workers."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    title = models.TextField()
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=20, choices=Queue, default=Queue.GENERAL)
    key = models.CharField(max_length=200, blank=True)
    patient = models.BooleanField(default=False, help_text="Lets any other job go first.")
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    attempt = models.PositiveIntegerField(default=0)
    interruptions = models.PositiveIntegerField(default=0)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True, help_text="The current step, or why the job failed.")
    result = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    not_before = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "queue", "id"]),
            models.Index(fields=["project", "state", "key"]),
        ]

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def stopped(self) -> bool:
        return self.state in (State.FAILED, State.CANCELLED)

    @property
    def poll_milliseconds(self) -> int:
        """A page asks often at first, since most jobs end within a moment."""
        waited = (timezone.now() - self.not_before).total_seconds()
        return round(min(max(100 * waited, 50), 1000))

    @property
    def is_errand(self) -> bool:
        """It acts for one member as things stood, so nobody can try it again later."""
        return self.function == ERRAND
