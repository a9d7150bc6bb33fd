from collections import Counter
from itertools import islice

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from playlistgen.learn import hexagons
from playlistgen.learn.map.som import arrange
from playlistgen.learn.map.territories import REST, Division, pieces

from support.metrics import seeds


def island(count):
    return [tuple(place) for place in hexagons.island(count).tolist()]


def patch(owners, group):
    return [place for place, owner in owners.items() if owner == group]


@given(seeds, st.integers(1, 60), st.integers(1, 12))
def test_every_group_keeps_one_connected_patch_and_fixed_cells_stay(seed, cells, most_groups):
    random = np.random.default_rng(seed)
    ground, owners = island(cells), {}
    for _ in range(5):
        groups = [REST, *(group for group in range(1, most_groups + 1) if random.random() < 0.8)]
        sizes = {group: int(random.choice([0, 1, 20, 500])) for group in groups}
        leanings = {place: {int(random.choice(groups)): random.random()} for place in ground}
        kept_free = ground[random.integers(cells)]
        owners.pop(kept_free, None)
        owners = Division(ground, owners, sizes, leanings, [kept_free], open_=True).owners
        assert [len(pieces(patch(owners, group))) for group in groups[1:]] == [1] * (len(groups) - 1)
        assert owners[kept_free] == REST
        assert set(patch(owners, REST)) <= set(ground) <= set(owners)


def test_patches_follow_the_sizes_and_a_small_change_moves_few_cells():
    ground = island(200)
    first = Division(ground, {}, {REST: 200, 1: 1000, 2: 600, 3: 200}, {}, [], open_=True).owners
    counts = Counter(first.values())
    np.testing.assert_allclose([counts[group] for group in range(4)], [20, 100, 60, 20], atol=4)
    second = Division(ground, first, {REST: 200, 1: 950, 2: 650, 3: 200}, {}, [], open_=True).owners
    assert 3 <= sum(first[place] != second[place] for place in ground) <= 10


def test_outwards_passes_every_place_once():
    assert set(islice(hexagons.outwards(), 37)) == {(0, 0)} | hexagons.rim(list(islice(hexagons.outwards(), 19))) | set(
        islice(hexagons.outwards(), 19)
    )


def test_a_patch_is_filled_evenly_by_similarity_and_then_holds_still():
    random = np.random.default_rng(0)
    kinds = np.arange(120) % 3
    vectors = (np.eye(3, 20)[kinds] + random.normal(0, 0.15, (120, 20))).astype(np.float32)
    even, places = np.ones(20, np.float32), hexagons.island(12)
    homes = arrange(vectors, even, places, np.zeros(120, np.int64))  # as when a territory has just grown
    assert 3 <= np.bincount(homes, minlength=12).min() <= np.bincount(homes).max() <= 20
    assert sum(np.bincount(kinds[homes == cell]).max() for cell in range(12)) > 100
    assert (arrange(vectors, even, places, homes) == homes).mean() > 0.85
