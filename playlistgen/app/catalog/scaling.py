"""When the scalings of descriptors are fitted, and when they are held."""

from collections.abc import Sequence

import numpy as np

from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.domain import FeatureSource
from playlistgen.learn.sampling import smallest, stable_random
from playlistgen.learn.similarity.scaling import fit_scaling
from playlistgen.store import Scaling, Space, Store

# A scaling fitted on this many songs is never refitted for growth alone.
SCALING_SAMPLE = 4000
# A scan of fewer songs, such as one file opened by hand, does not count as the first.
HANDFUL = 50


def _described(store: Store, source: FeatureSource) -> list[int]:
    described = store.descriptors.song_ids(source)
    kept_out = set(KeptOut.load(store).song_ids(store))
    return [id_ for id_ in described if id_ not in kept_out] or described


def _fitted(store: Store, source: FeatureSource, settled: bool) -> Scaling | None:
    ids = np.array(_described(store, source))
    if not len(ids):
        return None
    sample = ids[smallest(stable_random(ids, 0), SCALING_SAMPLE)]
    _, descriptors = store.descriptors.read(sample, source)
    return Scaling(source, len(ids), settled, *fit_scaling(descriptors))


def refit(store: Store, sources: Sequence[FeatureSource], settled: bool) -> None:
    """Fits these sources again and puts them in force, in one step. Other sources keep their scaling."""
    fitted = {source.name: scaling for source in sources if (scaling := _fitted(store, source, settled))}
    if fitted:
        with store.transaction():
            space = store.descriptors.space()
            held = {scaling.source.name: scaling for scaling in space.scalings} if space else {}
            store.descriptors.save_space(list((held | fitted).values()))


def _upgrade_can_wait(store: Store, old: FeatureSource, new: FeatureSource) -> bool:
    """While most songs are offline, the old version serves better, unless there are new songs that lack it."""
    had = set(store.descriptors.song_ids(old))
    have = set(store.descriptors.song_ids(new))
    return have <= had and 2 * len(have) < len(had)


def _most_songs_have(store: Store, source: FeatureSource, first: FeatureSource) -> bool:
    return 2 * len(store.descriptors.song_ids(source)) >= len(store.descriptors.song_ids(first))


def _is_due(store: Store, space: Space, source: FeatureSource, scan_finished: bool) -> bool:
    scaling = next((scaling for scaling in space.scalings if scaling.source.name == source.name), None)
    # A new source or version is switched on only when a scan has given it to every song within reach.
    if scaling is None:
        return scan_finished and (source.from_tags or _most_songs_have(store, source, space.sources[0]))
    if scaling.source.version != source.version:
        return scan_finished and not _upgrade_can_wait(store, scaling.source, source)
    if scan_finished and not scaling.settled:
        return True
    may_follow = scan_finished or not scaling.settled or scaling.fitted_on < HANDFUL
    return may_follow and scaling.fitted_on < SCALING_SAMPLE and len(_described(store, source)) >= 2 * scaling.fitted_on


def refit_if_due(store: Store, sources: Sequence[FeatureSource], scan_finished: bool) -> None:
    """A scaling follows a first scan as it doubles, settles at its end, and is then held."""
    space = store.descriptors.space()
    due = [source for source in sources if not space or _is_due(store, space, source, scan_finished)]
    refit(store, due, scan_finished)
