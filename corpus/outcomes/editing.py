"""Correcting one value, and deleting a whole outcome."""

from django.db import transaction

from corpus.names import clip_key, name_key
from corpus.outcomes.catalogue import Summary, records_of
from corpus.outcomes.storing import Value, store_outcomes
from jobs.errands import defer_if_many, errand
from projects import audit
from projects.deleting import check_typed
from projects.models import Project, User
from projects.refusal import Refusal


@transaction.atomic
def correct_value(
    project: Project, actor: User, outcome: Summary, owner: str, value: float | None
) -> None:
    """`owner` is a speaker's code or a clip's name. The value keeps the source that it had."""
    project.hold()
    if outcome.per_speaker:
        found = project.speakers.filter(key=name_key(owner)).values_list("pk", flat=True).first()
    else:
        found = project.clips.filter(key=clip_key(owner)).values_list("pk", flat=True).first()
    if found is None:
        raise Refusal(f"This project has no {outcome.unit} “{owner}”.", "owner")
    sources = records_of(project, outcome).order_by("-pk").values_list("source", flat=True)
    source = sources.filter(**{outcome.unit: found}).first() or sources.first()
    if source is None:
        raise Refusal("This outcome has been deleted.")
    corrected = Value(outcome.name, value, **{outcome.unit: found})
    if store_outcomes(project, [corrected], source, "corrected by an admin"):
        # The trail outlives an erased speaker, so it holds neither their code nor the value.
        audit.record(project, actor, f"corrected a value of the outcome {outcome.name}")


def contents_of_outcome(project: Project, outcome: Summary) -> dict[str, int]:
    earlier = records_of(project, outcome).filter(current=False, value__isnull=False)
    return {f"Values of {outcome.unit}s": outcome.count, "Earlier values": earlier.count()}


@errand("Delete the outcome", then="outcomes")
def delete_outcome(project: Project, actor: User, outcome: Summary, confirm: str) -> None:
    check_typed(confirm, outcome.name)
    defer_if_many(records_of(project, outcome))
    project.hold()
    records_of(project, outcome).delete()
    audit.record(project, actor, f"deleted the outcome {outcome.name}")
