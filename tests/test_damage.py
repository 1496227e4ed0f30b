from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coherence.damage import DAMAGES, intruder, permutations, stray


@pytest.mark.parametrize(("size", "count"), [(2, 1), (3, 5), (4, 20), (500, 20)])
def test_permutations_are_distinct_and_never_the_original(size, count):
    run = range(7, 7 + size)
    orders = permutations(run, 20, Random(0))
    assert len({tuple(order) for order in orders}) == len(orders) == count
    assert all(sorted(order) == list(run) != order for order in orders)


@given(st.sampled_from(sorted(DAMAGES)), st.integers(2, 6), st.integers(0, 1000))
def test_damage_changes_the_run_and_draws_from_the_right_place(name, size, seed):
    run, document = range(5, 5 + size), range(4, 13)
    row = DAMAGES[name](run, document, 20, Random(seed))
    if row is None and name in ("extract", "splice"):  # these may draw nothing of use
        return
    assert len(row) == size
    assert row != list(run)
    new = set(row) - set(run)
    assert bool(new & set(document)) == (name in ("stray", "skip", "extract"))
    assert bool(new - set(document)) == (name in ("intruder", "neighbour", "splice"))
    assert new <= set(range(20))


def test_damage_without_material_says_so():
    assert stray(range(3), range(3), 9, Random(0)) is None
    assert intruder(range(2), range(3), 3, Random(0)) is None
