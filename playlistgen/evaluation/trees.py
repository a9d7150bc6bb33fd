"""Hierarchies over the labels of two well-known sets. They are model-labelled: no listener was asked."""

from collections.abc import Iterable

_TREES = (
    {
        "Guitars": ("blues", "country", "metal", "rock"),
        "Beats": ("disco", "hiphop", "pop", "reggae"),
        "Acoustic": ("classical", "jazz"),
    },
    {
        "Melodic": ("blupi", "drascula", "hyperrogue", "wesnoth"),
        "Atmospheric": ("asc", "singularity", "ufo", "warzone"),
        "Driving": ("frets", "nexuiz"),
    },
)


def shelf_paths(labels: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """For each label, the names on its path. Other labels than those of GTZAN or the real songs make a flat tree."""
    known = sorted(set(labels))
    for tree in _TREES:
        parents = {label: parent for parent, own in tree.items() for label in own}
        if all(label.lower() in parents for label in known):
            return {label: (parents[label.lower()], label) for label in known}
    return {label: (label,) for label in known}
