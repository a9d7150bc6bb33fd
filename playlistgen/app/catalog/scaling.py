"""When the scaling of descriptors is fitted, and when it is held."""

from collections.abc import Sequence

import numpy as np

from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.audio.features.facets import DESCRIPTOR_VERSION, FACETS
from playlistgen.domain import Facet
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity import fit_scaling
from playlistgen.store import Store, StoredSpace

# A scaling fitted on this many songs is never refitted for growth alone.
SAMPLE = 4000
# A scan of fewer songs, such as one file opened by hand, does not count as the first.
HANDFUL = 50


def _described(store: Store, version: int) -> list[int]:
    described = store.descriptors.song_ids(version)
    kept_out = set(KeptOut.load(store).song_ids(store))
    return [id_ for id_ in described if id_ not in kept_out] or described


def refit(store: Store, version: int, facets: Sequence[Facet], settled: bool) -> None:
    """Fits a new scaling and puts it in force, in one step."""
    if len(ids := np.array(_described(store, version))):
        sample = ids[smallest(stable_random(ids, 0), SAMPLE)]
        mean, spread = fit_scaling(store.descriptors.of(sample, version))
        store.descriptors.save_space(StoredSpace(0, version, tuple(facets), len(ids), settled, mean, spread))


def refit_if_due(store: Store, scan_finished: bool) -> None:
    """The scaling follows a first scan as it doubles, settles at its end, and is then held."""
    space = store.descriptors.space()
    if space is None or space.descriptor_version != DESCRIPTOR_VERSION:
        # An older version stays in force until every song has the new one.
        due = space is None or scan_finished
    elif scan_finished and not space.settled:
        due = True
    else:
        may_follow = space.fitted_on < SAMPLE and (scan_finished or not space.settled or space.fitted_on < HANDFUL)
        due = may_follow and len(_described(store, DESCRIPTOR_VERSION)) >= 2 * space.fitted_on
    if due:
        refit(store, DESCRIPTOR_VERSION, FACETS, scan_finished)
