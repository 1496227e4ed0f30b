from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_coherence.orders import Orders, distinct_pairs

ROWS = st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=7), min_size=1, max_size=5)


@given(ROWS)
def test_adjacent_pairs_never_cross_rows(rows):
    first, second = Orders.of_fragments(rows).adjacent()
    assert list(zip(first, second, strict=True)) == [p for row in rows for p in pairwise(row)]


@given(ROWS, st.integers(2, 5))
def test_windows_are_distinct_and_cover_each_row(rows, size):
    windows, which, steps = Orders.of_fragments(rows).windows(size)
    found = [w.tolist() for w in np.split(windows.indices, np.cumsum(windows.lengths)[:-1])]
    expected = [[row[i : i + size] for i in range(max(1, len(row) - size + 1))] for row in rows]
    assert [found[i] for i in which] == [window for row in expected for window in row]
    assert steps.tolist() == [len(row) for row in expected]
    assert len(found) == len({tuple(window) for window in found})


@given(st.lists(st.tuples(st.integers(-2, 6), st.integers(-2, 6)), min_size=1))
def test_distinct_pairs_take_markers_too(pairs):
    first, second, which = distinct_pairs(*np.array(pairs).T)
    assert list(zip(first, second, strict=True)) == sorted(set(pairs))
    assert list(zip(first[which], second[which], strict=True)) == pairs


@given(st.lists(st.integers(2, 12), min_size=1, max_size=4), st.integers(2, 5), st.integers(1, 4))
def test_strided_windows_hold_every_link_and_no_other(lengths, size, stride):
    rows = [list(range(20 * i, 20 * i + length)) for i, length in enumerate(lengths)]
    orders = Orders.of_fragments(rows)
    windows, _, _ = orders.strided_windows(size, min(stride, size - 1))
    assert set(zip(*windows.adjacent(), strict=True)) == set(zip(*orders.adjacent(), strict=True))
    assert set(windows.lengths) == {min(size, length) for length in lengths}
