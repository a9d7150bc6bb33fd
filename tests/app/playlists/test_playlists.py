import hypothesis
import pytest
from hypothesis import strategies as st

from playlistgen import PlaylistgenError
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.undo import undo_latest
from playlistgen.domain import ChangeKind
from playlistgen.evaluation.libraries import library_from_vectors

from support import planted


@hypothesis.given(st.lists(st.tuples(st.sampled_from("acdmnr"), st.integers(0, 5), st.integers(0, 5)), max_size=12))
def test_any_edits_are_undone_one_by_one(edits):
    with library_from_vectors(planted.clusters(2, 3), planted.FACETS) as library:

        def everything():
            return {playlist.name: playlist.song_ids for playlist in Playlist.all(library)}

        states = [everything()]
        for turn, (edit, a, b) in enumerate(edits):
            if edit == "c" or not (known := Playlist.all(library)):
                Playlist.create(library, "Mix", [1, 2, 2, 3], renumber=True)
            else:
                playlist = known[a % len(known)]
                {
                    "a": lambda p=playlist, a=a, b=b: p.add([a + 1], b),
                    "d": playlist.delete,
                    "m": lambda p=playlist, a=a, b=b: p.rearrange([a][: a < len(p.song_ids)], b),
                    "n": lambda p=playlist, turn=turn: p.rename(f"Name {turn}"),
                    "r": lambda p=playlist, b=b: p.remove([b]),
                }[edit]()
            if everything() != states[-1]:
                states.append(everything())
        for earlier in reversed(states[:-1]):
            undo_latest(library, ChangeKind.PLAYLIST)
            assert everything() == earlier
        with pytest.raises(PlaylistgenError, match="no change"):
            undo_latest(library, ChangeKind.PLAYLIST)


def test_order_and_repeats_are_kept_and_names_are_unique(plant):
    library = plant(2, 3)
    playlist = Playlist.create(library, "Été", [3, 1, 3])
    playlist.add([5, 6], 1)
    playlist.rearrange([0, 3], 5)
    assert Playlist.open(library, "ÉTÉ").song_ids == [5, 6, 3, 3, 1]
    with pytest.raises(PlaylistgenError, match="already a playlist"):
        Playlist.create(library, "été")
