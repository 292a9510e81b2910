"""Which of a project's clips a draft uses, and for what."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import NamedTuple

from django.db import models, transaction

from corpus.models import Clip, Truth
from jobs.errands import defer_if_many, errand
from projects import audit
from projects.models import User
from projects.refusal import Refusal
from studies.building import require_draft
from studies.candidates import candidates, usable_clips
from studies.models import Study


class Use(models.TextChoices):
    JUDGED = "judged"
    PRACTICE = "practice"
    UNUSED = "unused", "Not used"


class Selected(NamedTuple):
    clip: Clip
    use: Use
    lacks: list[str]  # conditions


def described(study: Study, clips: Iterable[Clip]) -> list[Selected]:
    """For a launched study, what was pinned; for a draft, what has been chosen."""
    by_id = {clip.pk: clip for clip in clips}
    if not study.is_draft:
        pinned = dict(study.stimuli.filter(clip__in=by_id).values_list("clip", "practice"))
        uses = {True: Use.PRACTICE, False: Use.JUDGED, None: Use.UNUSED}
        return [Selected(clip, uses[pinned.get(pk)], []) for pk, clip in by_id.items()]
    lacks = {c.id: c.lacks(study.conditions) for c in candidates(Clip.objects.filter(pk__in=by_id))}
    chosen = dict(_uses(study, by_id))
    return [Selected(clip, chosen[pk], lacks[pk]) for pk, clip in by_id.items()]


@transaction.atomic
def use_clips(study: Study, uses: Mapping[int, str], actor: User | None = None) -> None:
    """By clip id. While no clip is left unused, clips added to the project join the study."""
    require_draft(study)
    every = study.project.clips.order_by("pk").values_list("pk", flat=True).iterator()
    ids: dict[str, list[int]] = {Use.JUDGED: [], Use.PRACTICE: []}
    all_used = True
    for pk, before in _uses(study, every):
        if (use := uses.get(pk, before)) == Use.UNUSED:
            all_used = False
        else:
            ids[use].append(pk)
    study.clips = None if all_used else ids[Use.JUDGED]
    study.practice_clips = ids[Use.PRACTICE]
    study.save(update_fields=["clips", "practice_clips"])
    chosen = f"{len(ids[Use.JUDGED]):,} to judge and {len(ids[Use.PRACTICE]):,} for practice"
    audit.record(study.project, actor, f"chose the clips of “{study}”: {chosen}")


@errand("Even out truth")
def even_out(study: Study, actor: User | None = None) -> int:
    """Leave out clips of the commoner truth until the two are equal, and return how many.

    They go from the speakers with the most clips, and otherwise at random.
    """
    require_draft(study)
    defer_if_many(study.project.clips.all())
    clips = [c for c in usable_clips(study.project) if not c.lacks(study.conditions)]
    uses = dict(_uses(study, (clip.id for clip in clips)))
    judged = [clip for clip in clips if uses[clip.id] == Use.JUDGED]
    Random(study.seed).shuffle(judged)
    fewer, more = sorted(([c for c in judged if c.truth == t] for t in Truth.values), key=len)
    if not fewer:
        raise Refusal("That needs both truthful and deceptive clips among those to be judged.")
    met = Counter(clip.speaker for clip in fewer)
    turn = {}  # how many of its speaker's clips come before it
    for clip in more:
        turn[clip.id] = met[clip.speaker] if clip.speaker else 0
        met[clip.speaker] += 1
    spare = sorted(turn, key=turn.__getitem__)[len(fewer) :]
    use_clips(study, dict.fromkeys(spare, Use.UNUSED), actor)
    return len(spare)


def _uses(study: Study, ids: Iterable[int]) -> Iterator[tuple[int, Use]]:
    named = dict.fromkeys(study.clips or (), Use.JUDGED)
    named |= dict.fromkeys(study.practice_clips, Use.PRACTICE)
    otherwise = Use.JUDGED if study.clips is None else Use.UNUSED
    return ((pk, named.get(pk, otherwise)) for pk in ids)
