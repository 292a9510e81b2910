"""From what people type in a cell to a scheme's categories, labels and numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from annotation.categories import Category, Kind, Value, in_words
from corpus.names import name_key
from corpus.tables.cells import Numbers, is_missing, parse_number
from projects.refusal import Refusal

NO_LABELS = name_key(in_words([]))


def _loose_key(name: str) -> str:
    """Ignores what stands between words, but not the sign or the point of a number."""
    with suppress(ValueError):
        return repr(parse_number(name))
    return re.sub(r"[\s_:=]+|[.-](?!\d)", "", name_key(name)) or name.strip()


class Names[T]:
    """Finds a thing by its name as typed. A loose spelling counts only if it fits just one."""

    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._exact: dict[str, list[T]] = defaultdict(list)
        self._loose: dict[str, list[T]] = defaultdict(list)
        for name, thing in named:
            for fits in (self._exact[name_key(name)], self._loose[_loose_key(name)]):
                if thing not in fits:
                    fits.append(thing)

    def find(self, typed: str) -> T | None:
        fits = self._exact.get(name_key(typed)) or self._loose.get(_loose_key(typed), [])
        return fits[0] if len(fits) == 1 else None


class CellReader:
    """Reads one category's cells, and remembers each text, since a table repeats a few."""

    def __init__(self, category: Category, cells: Iterable[str]) -> None:
        self.category = category
        self._labels = Names((name, name) for name in category.levels)
        self._numbers = Numbers(cells if category.kind == Kind.NUMBER else ())
        self._known: dict[str, str | None] = {}
        self._values: dict[str, Value | None] = {}

    def known_label(self, typed: str) -> str | None:
        if typed not in self._known:
            self._known[typed] = self._labels.find(typed)
        return self._known[typed]

    def label(self, typed: str) -> str:
        return self.known_label(typed) or self.category.label(typed)

    def value(self, typed: str) -> Value | None:
        """None for a cell that was not coded."""
        if typed not in self._values:
            self._values[typed] = self._value(typed)
        return self._values[typed]

    def _value(self, typed: str) -> Value | None:
        category, known = self.category, self._labels.find(typed)
        if not known and is_missing(typed):
            return None
        if category.kind == Kind.NUMBER:
            try:
                return category.clean(self._numbers.read(typed))
            except ValueError as error:
                raise Refusal(f"“{typed:.80}” under {category.name} {error}.") from error
        if category.kind != Kind.MULTIPLE:
            return self.label(typed)
        if not known and name_key(typed) == NO_LABELS:
            return []
        parts = [part.strip() for part in typed.split(";")]
        return category.clean([self.label(part) for part in parts if part])
