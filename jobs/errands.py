"""Actions that a request carries out itself while they are small, and a worker once they are large.

Such an action makes its quick checks first, so that a form can still show their refusals, and then
calls `defer_if_many`. Commands and jobs always carry it out on the spot.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.urls import reverse
from django.utils.module_loading import import_string

from jobs.arguments import packed, unpacked
from jobs.models import ERRAND, Job, Queue, State
from jobs.queue import enqueue
from jobs.running import Run
from projects.models import AuditEvent, Membership, Project
from projects.refusal import Conflict

ROWS_AT_ONCE = 2000
ELSEWHERE, IN_REQUEST, IN_ERRAND = range(3)
_place = ContextVar("place", default=ELSEWHERE)


class Deferred(Exception):
    """Nothing has been changed, and `job` will do it all. The middleware tells the caller."""

    def __init__(self, job: Job) -> None:
        self.job = job


class _TooMany(Exception):
    pass


def errand[**P, T](title: str, *, then: str = "") -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Make an action atomic and deferrable. Its first argument is a project, or a record of one.

    The second is the user or member who asks. After waiting, they go on to the project's route
    `then`, or else to the page of the record that the action returned or was given. They are shown
    the text that it returned, or else what it wrote in the audit trail.
    """

    def decorate(action: Callable[P, T]) -> Callable[P, T]:
        @wraps(action)
        def attempt(*args: P.args, **kwargs: P.kwargs) -> T:
            outermost = _place.get() == IN_REQUEST
            try:
                with at(IN_ERRAND if outermost else _place.get()), transaction.atomic():
                    return action(*args, **kwargs)
            except _TooMany:
                if not outermost:
                    raise
            name = f"{action.__module__}.{action.__name__}"
            raise Deferred(_enqueue(title, then, name, args, kwargs))

        return attempt

    return decorate


def defer_if_many(*touched: QuerySet[Any]) -> None:
    """Given the rows that the rest of an errand would read or write."""
    if _place.get() == IN_ERRAND and any(rows[ROWS_AT_ONCE:].exists() for rows in touched):
        raise _TooMany


@contextmanager
def at(place: int) -> Iterator[None]:
    before = _place.set(place)
    try:
        yield
    finally:
        _place.reset(before)


def carry_out(run: Run, action: str, given: Any) -> None:
    """The job. The action commits with it, so that an interruption cannot repeat it."""
    with run.finishing():
        args, kwargs = unpacked(given)
        run.job.result = outcome = run.job.result or {}
        asker, role = _asker(run.project, args), outcome.pop("role")
        if not (asker.active and asker.has_role(role)):
            raise Conflict(f"{asker} asked for this, and is no longer the project’s {role}.")
        trail = AuditEvent.objects.filter(project=run.job.project_id, actor=asker.user_id)
        earlier = trail.aggregate(last=Max("pk", default=0))["last"]
        done: Any = import_string(action)(*args, **kwargs)
        if deeds := "; ".join(trail.filter(pk__gt=earlier).values_list("text", flat=True)):
            outcome["detail"] = f"Done: {deeds}."
        if isinstance(done, str):
            outcome["detail"] = done
        elif hasattr(done, "get_absolute_url"):
            outcome |= {"id": done.pk, "page": done.get_absolute_url()}


@transaction.atomic
def _enqueue(title: str, then: str, action: str, args: Any, kwargs: Any) -> Job:
    project = args[0] if isinstance(args[0], Project) else args[0].project
    asker = _asker(project, args)
    # The halves of a double click take turns. Holding the project would mean waiting for its jobs.
    Membership.objects.select_for_update(no_key=True).get(pk=asker.pk)
    arguments = {"action": action, "given": packed([args, kwargs])}
    key = hashlib.sha256(repr(arguments).encode()).hexdigest()  # against a double click
    # Asking again after something else is no double click, and must come after that.
    waiting = project.jobs.filter(state=State.QUEUED, key__gt="", function=ERRAND)
    waiting.exclude(key=key).update(key="")
    page = reverse(then, args=[project.slug]) if then else args[0].get_absolute_url()
    known = {"page": page, "role": asker.role}
    return enqueue(project, title, ERRAND, arguments, queue=Queue.ERRANDS, key=key, result=known)


def _asker(project: Project, args: Any) -> Membership:
    return args[1] if isinstance(args[1], Membership) else project.memberships.get(user=args[1])
