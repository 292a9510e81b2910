"""The order of a draft's questions, and of its prompts."""

from django.db.models import Max, QuerySet

from studies.models import Prompt, Question


def after_last[Part: (Question, Prompt)](parts: QuerySet[Part]) -> int:
    return parts.aggregate(last=Max("position", default=0))["last"] + 1


def move[Part: (Question, Prompt)](part: Part, among: QuerySet[Part], place: int) -> None:
    """`place` counts from 1."""
    order = list(among.exclude(pk=part.pk))
    order.insert(place - 1, part)
    renumber(order)


def renumber[Part: (Question, Prompt)](order: list[Part]) -> None:
    for position, part in enumerate(order, 1):
        part.position = position
        part.save(update_fields=["position"])
