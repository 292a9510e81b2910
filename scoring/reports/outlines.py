"""JSON data as an outline and numbered parts, so that a reader need not hold all of it.

In an outline, a long list or object keeps its first items. The rest are in parts, as JSON text.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, Self
from uuid import uuid4

HEAD, PART = 200, 500  # items; a page shows no more rows of a table than its head
MORE = "\x01"  # `to_data` lets no key of anybody's hold this character

Fetch = Callable[[int], str]


@dataclass(frozen=True, eq=False)
class Long:
    head: Any
    length: int
    numbers: range
    fetch: Fetch
    changes: tuple[Callable[[Any], Any], ...] = ()

    def __len__(self) -> int:
        return self.length

    def pieces(self) -> Iterator[Any]:
        yield self.head
        for number in self.numbers:
            piece = json.loads(self.fetch(number))
            for change in self.changes:
                piece = change(piece)
            yield piece

    def changed(self, change: Callable[[Any], Any]) -> Self:
        """`change` is given each piece, which is a plain list or object."""
        return replace(self, head=change(self.head), changes=(*self.changes, change))


class LongList(Long, Sequence[Any]):
    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self.pieces())

    def __getitem__(self, at: Any) -> Any:
        wanted = range(self.length)[at]
        if isinstance(wanted, int):
            return next(islice(self, wanted, None))
        known = list(islice(self, max(wanted, default=-1) + 1))
        return [known[place] for place in wanted]


class LongObject(Long, Mapping[str, Any]):
    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.pieces())

    def __getitem__(self, key: str) -> Any:
        for piece in self.pieces():
            if key in piece:
                return piece[key]
        raise KeyError(key)


def outlined(data: Any, parts: list[str]) -> Any:
    """What is taken out is added to `parts`, where its place is its number."""
    if not isinstance(data, list | dict):
        return data
    if len(data) <= HEAD:
        return _each(data, lambda item: outlined(item, parts))
    kind, items = (dict, iter(data.items())) if isinstance(data, dict) else (list, iter(data))
    head, first = kind(islice(items, HEAD)), len(parts)
    while piece := kind(islice(items, PART)):
        parts.append(_text(piece))
    return {MORE: [first, len(parts)], "length": len(data), "head": head}


def opened(outline: Any, fetch: Fetch) -> Any:
    """With a `Long` for each long list or object, which fetches its parts as they are read."""
    if not isinstance(outline, list | dict):
        return outline
    if isinstance(outline, dict) and MORE in outline:
        kind = LongObject if isinstance(outline["head"], dict) else LongList
        return kind(outline["head"], outline["length"], range(*outline[MORE]), fetch)
    return _each(outline, lambda item: opened(item, fetch))


def whole(data: Any) -> Any:
    """What was opened, as plain lists and objects."""
    if isinstance(data, LongObject):
        return {key: value for piece in data.pieces() for key, value in piece.items()}
    if isinstance(data, LongList):
        return list(data)
    return _each(data, whole) if isinstance(data, list | dict) else data


def json_chunks(data: Any) -> Iterator[bytes]:
    """What was opened, as JSON, a part at a time."""
    waiting: list[Long] = []
    gap = uuid4().hex
    first, *others = _text(data, lambda long: waiting.append(long) or gap).split(f'"{gap}"')  # type: ignore[func-returns-value]
    yield first.encode()
    for long, following in zip(waiting, others, strict=True):
        head = _text(long.head)
        yield head[:-1].encode()
        changed = map(_text, islice(long.pieces(), 1, None))
        for text in changed if long.changes else map(long.fetch, long.numbers):
            yield f", {text[1:-1]}".encode()
        yield (head[-1] + following).encode()


def _each(data: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(data, dict):
        return {key: change(value) for key, value in data.items()}
    return [change(item) for item in data]


def _text(data: Any, default: Callable[[Any], Any] | None = None) -> str:
    return json.dumps(data, ensure_ascii=False, allow_nan=False, default=default)
