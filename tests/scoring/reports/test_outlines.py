import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.reports import outlines
from scoring.reports.outlines import json_chunks, opened, outlined, whole

WORDS = st.text('ab"\\,[]{} é', max_size=4)
DATA = st.recursive(
    st.none() | st.integers(-9, 9) | WORDS,
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(WORDS, inner, max_size=8),
    max_leaves=40,
)


@patch.multiple(outlines, HEAD=2, PART=2)
def stored(data):
    parts, fetched = [], []
    outline = json.loads(json.dumps(outlined(data, parts)))
    return opened(outline, lambda number: fetched.append(number) or parts[number]), fetched


@given(DATA)
def test_data_comes_back_whole_and_in_order(data):
    lazy, _ = stored(data)
    assert json.dumps(whole(lazy)) == json.dumps(data)
    assert b"".join(json_chunks(lazy)).decode() == json.dumps(data, ensure_ascii=False)


@given(st.integers(3, 9), st.slices(9))
def test_a_long_list_is_indexed_as_a_list_is(length, some):
    plain = list(range(length))
    lazy, _ = stored(plain)
    assert (lazy[some], lazy[-1], len(lazy)) == (plain[some], plain[-1], length)
    with pytest.raises(IndexError):
        lazy[length]


def test_only_the_parts_that_are_read_are_fetched():
    lazy, fetched = stored({"rows": list(range(8)), "named": dict.fromkeys("abcdefg", 1)})
    assert (lazy["rows"][:2], lazy["named"]["b"], fetched) == ([0, 1], 1, [])
    assert (lazy["rows"][3], fetched) == (3, [0])
    assert lazy["named"].get("z") is None


def test_a_change_reaches_every_part():
    lazy, _ = stored(list(range(7)))
    doubled = lazy.changed(lambda piece: [2 * each for each in piece])
    assert json.loads(b"".join(json_chunks(doubled))) == list(doubled) == list(range(0, 14, 2))
