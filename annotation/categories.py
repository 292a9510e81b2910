"""What a scheme is made of, and which codes and spans it allows."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from django.db import models

from projects import limits
from projects.refusal import Refusal

# A label's name; a list of them, in the scheme's order, for multiple choice; or a number.
Value = str | list[str] | float
Codes = dict[str, Value]  # by category name


class Kind(models.TextChoices):
    SINGLE = "single", "Single choice"
    MULTIPLE = "multiple", "Multiple choice"
    ORDINAL = "ordinal", "Ordinal scale"
    NUMBER = "number", "Number"


class Group(models.TextChoices):
    """The classifier's feature set that a category belongs to, besides `gestures`."""

    OTHER = "other", "Other"
    FACIAL = "facial", "Facial displays"
    HANDS = "hands", "Hand gestures"


class Span(TypedDict):
    """Times are whole milliseconds, and `end` is not part of the span."""

    category: str
    label: str
    start: int
    end: int


@dataclass(frozen=True)
class Label:
    name: str
    definition: str = ""
    example: int | None = None  # a clip's primary key


@dataclass(frozen=True)
class Category:
    name: str
    kind: str = Kind.SINGLE.value
    group: str = Group.OTHER.value
    labels: tuple[Label, ...] = ()
    definition: str = ""
    minimum: float | None = None
    maximum: float | None = None

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Category:
        return cls(**{**data, "labels": tuple(Label(**label) for label in data["labels"])})

    @property
    def levels(self) -> list[str]:
        return [label.name for label in self.labels]

    def clean(self, value: Any) -> Value:
        """The value as it is stored, so that equal codes compare equal."""
        if self.kind == Kind.NUMBER:
            return self._number(value)
        if self.kind != Kind.MULTIPLE:
            return self.label(value)
        if not isinstance(value, list | tuple):
            raise Refusal(f"{self.name} takes a list of labels.")
        chosen = {self.label(name) for name in value}
        return [name for name in self.levels if name in chosen]

    def label(self, name: Any) -> str:
        for label in self.labels:
            if label.name == name:
                return label.name
        choices = ", ".join(self.levels) or "none, as it is a number"
        raise Refusal(f"“{name!s:.80}” is not a label of {self.name}. Its labels are: {choices}.")

    def _number(self, value: Any) -> float:
        if type(value) not in (int, float) or not abs(value) < 1e15:
            raise Refusal(f"{self.name} takes a number, and “{value!s:.80}” is not one.")
        if value < (-math.inf if self.minimum is None else self.minimum):
            raise Refusal(f"{self.name} must be at least {self.minimum:g}, not {value:g}.")
        if value > (math.inf if self.maximum is None else self.maximum):
            raise Refusal(f"{self.name} must be at most {self.maximum:g}, not {value:g}.")
        return float(value)


def clean_codes(categories: Mapping[str, Category], codes: Any) -> Codes:
    """The codes in the scheme's order. Categories may be missing, but not unknown."""
    if not isinstance(codes, Mapping):
        raise Refusal("Codes must be an object with a value for each category.")
    for name in codes:
        _category(categories, name)
    return {name: each.clean(codes[name]) for name, each in categories.items() if name in codes}


def clean_spans(categories: Mapping[str, Category], spans: Any) -> list[Span]:
    """The spans in order of time. Only different labels of a multiple choice may overlap."""
    if not isinstance(spans, list | tuple):
        raise Refusal("Spans must be a list.")
    if len(spans) > limits.SPANS_PER_CLIP:
        raise Refusal(f"One rater may mark at most {limits.SPANS_PER_CLIP:,} spans on a clip.")
    cleaned = sorted(
        (_span(categories, span) for span in spans),
        key=lambda span: (span["start"], span["end"], span["category"], span["label"]),
    )
    ends: dict[tuple[str, str], int] = {}
    for span in cleaned:
        name = span["category"]
        tier = (name, span["label"] if categories[name].kind == Kind.MULTIPLE else "")
        if span["start"] < ends.get(tier, 0):
            raise Refusal(f"Two spans of {name} overlap at {span['start'] / 1000:g} s.")
        ends[tier] = span["end"]
    return cleaned


def dominant_codes(categories: Mapping[str, Category], spans: Iterable[Span]) -> Codes:
    """The label that lasts longest in each tier; of equals, the one that appears first.

    A multiple choice gets every label that was marked. `spans` are in order of time.
    """
    lengths: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for span in spans:
        lengths[span["category"]][span["label"]] += span["end"] - span["start"]
    return {
        name: category.clean(list(tier))
        if category.kind == Kind.MULTIPLE
        else max(tier, key=tier.__getitem__)
        for name, category in categories.items()
        if (tier := lengths.get(name))
    }


def in_words(value: Value) -> str:
    if isinstance(value, list):
        return "; ".join(value) or "(none)"
    return value if isinstance(value, str) else f"{value:.15g}"


def merged(schemes: Iterable[Sequence[Category]]) -> dict[str, Category]:
    """One category for each name in several schemes or versions, with all their labels."""
    found: dict[str, Category] = {}
    for category in (category for scheme in schemes for category in scheme):
        first = found.setdefault(category.name, category)
        if first is category:
            continue
        if first.kind != category.kind:
            raise Refusal(
                f"{category.name} is of the kind “{Kind(first.kind).label}” in one round and "
                f"“{Kind(category.kind).label}” in another, so their codes cannot be pooled. "
                "Choose rounds that agree on this."
            )
        labels = first.labels + tuple(x for x in category.labels if x.name not in first.levels)
        found[category.name] = Category(
            first.name, first.kind, first.group, labels, first.definition,
            _widest(min, first.minimum, category.minimum),
            _widest(max, first.maximum, category.maximum),
        )  # fmt: skip
    return found


def _widest(pick: Any, one: float | None, other: float | None) -> float | None:
    return None if one is None or other is None else pick(one, other)


def _category(categories: Mapping[str, Category], name: Any) -> Category:
    if isinstance(name, str) and name in categories:
        return categories[name]
    known = ", ".join(categories)
    raise Refusal(f"“{name!s:.80}” is not a category of the scheme. Its categories are: {known}.")


def _span(categories: Mapping[str, Category], span: Any) -> Span:
    if not isinstance(span, Mapping) or not span.keys() >= Span.__required_keys__:
        raise Refusal("A span needs a category, a label, a start and an end.")
    category, start, end = _category(categories, span["category"]), span["start"], span["end"]
    if type(start) is not int or type(end) is not int or not 0 <= start < end < 2**40:
        raise Refusal(
            f"A span of {category.name} runs from {start!s:.20} to {end!s:.20}. "
            "Times are whole milliseconds from 0, and a span ends after it starts."
        )
    return Span(category=category.name, label=category.label(span["label"]), start=start, end=end)
