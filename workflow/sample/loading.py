"""Starting the sample project. A job fills it."""

from django.db import transaction
from django.db.models import OuterRef

from annotation.choosing import video_clips
from annotation.models import Assignment
from annotation.rounds import create_round
from jobs.queue import enqueue
from projects import limits
from projects.lifecycle import create_project, require_creator
from projects.models import Membership, Project, User
from projects.queries import number_of

FILL = "workflow.sample.filling.fill"
CREDIT = (
    "Simulated: the speakers are drawings with synthesised voices, and a program made up every "
    "code and judgment."
)


@transaction.atomic
def start_sample(actor: User | None) -> Project:
    """Return the caller's sample project, which is made only if they have none."""
    samples = Project.objects.filter(jobs__function=FILL)
    if actor:
        require_creator(actor)
        samples = samples.filter(memberships__user=actor, memberships__active=True)
    if existing := samples.first():
        return existing
    project = create_project(actor, "Sample", CREDIT, simulated=True, language="en")
    enqueue(project, "Build the sample project", FILL)
    return project


@transaction.atomic
def open_trial_rounds(member: Membership) -> None:
    """Work of their own on each kind of coding screen. It counts toward nothing.

    Shared clips are left out, since their reconciliation would wait for this work.
    """
    project = member.project
    codings = Assignment.objects.coded().filter(clip=OuterRef("pk"), round__feeds_final=True)
    every, most = video_clips(project).order_by("key"), limits.PRACTICE_CLIPS
    unshared = every.alias(codings=number_of(codings)).filter(codings__lt=2)
    clips = list(unshared[:most] or every[:most])
    for name, timeline in ((f"Tried by {member}", False), (f"Timeline tried by {member}", True)):
        if not project.rounds.filter(name=name).exists():
            create_round(
                project,
                member.user,
                name,
                [member],
                clips=clips,
                timeline=timeline,
                feeds_final=False,
            )
