"""Whether a project has more clips than a model takes. The database counts, so none is read."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Assignment, Round
from corpus.models import Clip, Outcome, Signal
from corpus.names import column_key
from projects import limits
from projects.models import Project
from projects.refusal import Refusal
from scoring.learning.choices import (
    FACE_NETWORK,
    FEATURE_SETS,
    MODALITIES,
    NETWORKS,
    Settings,
    default_sets,
)
from scoring.measuring.steps import STEPS
from scoring.models import Measurement


def require_few_truths(project: Project, most: int, advice: str) -> None:
    if _exceed(project.clips.filter(left_out="").exclude(truth=""), most):
        raise Refusal(
            f"These experiments take at most {most:,} clips of known truth, and this project has "
            f"more. {advice}"
        )


def require_few_examples(projects: Sequence[int], settings: Settings) -> None:
    """Only clips with something that the model reads count, in any of these projects."""
    clips, model = Clip.objects.filter(project__in=projects, left_out=""), settings.model
    most, which, known = limits.TRAINING_CLIPS, "clips of known truth", ~Q(truth="")
    if model == FACE_NETWORK:  # it holds the windows of those that it only scores, too
        most, which, known = limits.TRACKED_CLIPS, "clips", Q()
    elif settings.outcomes:
        most, which = limits.OUTCOME_CLIPS, "clips with an outcome"
        known = _has_outcome(projects, settings.outcomes)
    if not _exceed(clips, most):
        return
    clips = clips.filter(known)
    sets = _sets_read(projects, clips, settings)
    if _exceed(clips.filter(reduce(or_, (_has(projects, name) for name in sets))), most):
        raise Refusal(
            f"The model {model} takes at most {most:,} {which}, and more than that have the "
            "features that it reads."
        )


def _exceed(clips: QuerySet[Clip], most: int) -> bool:
    return clips.order_by()[most:].exists()


def _sets_read(projects: Sequence[int], clips: QuerySet[Clip], settings: Settings) -> Sequence[str]:
    """As `plans.plan` and `outcomes.training.planned` choose them."""
    if settings.model in NETWORKS:
        return default_sets(settings.model)
    if settings.features:
        return settings.features
    if settings.outcomes and _any_has(clips.filter(project=projects[0]), "landmarks"):
        return ["landmarks"]
    return without_stand_ins(projects, default_sets(settings.model))


def without_stand_ins(projects: Sequence[int], sets: Sequence[str]) -> list[str]:
    """Leaves out each set that stands in for a modality which these projects have."""
    clips = Clip.objects.filter(project__in=projects, left_out="").exclude(truth="")
    return [
        name
        for name in sets
        if not (principal := MODALITIES[FEATURE_SETS[name][0]].stands_in_for)
        or not clips.filter(_has(projects, MODALITIES[principal].defaults[0])).exists()
    ]


def _has(projects: Sequence[int], feature_set: str) -> Q:
    modality = FEATURE_SETS[feature_set][0]
    if modality == "text":
        return Q(transcript__text__gt="")
    if modality == "signals":
        return Q(Exists(Signal.objects.filter(clip=OuterRef("pk"), current=True)))
    if modality == "gestures":
        rounds = Round.objects.filter(project__in=projects, feeds_final=True)
        fitting = [
            each.pk
            for each in rounds.select_related("scheme")
            if feature_set in {"gestures", *(c.group for c in each.scheme.categories.values())}
        ]
        return Q(Exists(Assignment.objects.coded().filter(clip=OuterRef("pk"), round__in=fitting)))
    return Q(Exists(_measured(modality).filter(recording=OuterRef("recording"))))


def _any_has(clips: QuerySet[Clip], modality: str) -> bool:
    """Starts from the measurements, as there are often none."""
    own = clips.filter(recording=OuterRef("recording"))
    return _measured(modality).filter(Exists(own)).exists()


def _measured(modality: str) -> QuerySet[Measurement]:
    step = STEPS[MODALITIES[modality].step]
    return Measurement.objects.filter(step=step.name, version=step.version, missing="")


def _has_outcome(projects: Sequence[int], names: Sequence[str]) -> Q:
    values = Outcome.objects.filter(
        project__in=projects,
        current=True,
        value__isnull=False,
        key__in=[column_key(name) for name in names],
    )
    own, speakers = values.exclude(clip=None), values.filter(clip=None)
    return Q(pk__in=own.values("clip")) | Q(speaker__in=speakers.values("speaker"))
