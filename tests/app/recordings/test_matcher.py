import pytest

from playlistgen.app.recordings.matcher import Matcher
from playlistgen.domain import Identity, Tags

HERE = {
    "Oda Venn/Tides/01 Ebb.flac": Tags("Ebb", 200, "Oda Venn", "Tides"),
    "Oda Venn/Unknown Album/Low Sun.mp3": Tags("Low Sun", 180, "Oda Venn"),
    "Rips/Disc 7/01.mp3": Tags("Track 01", 150, "Unknown Artist"),
    "The Pines/Live/05.mp3": Tags("Chainsaw", 300, "The Pines feat. Bo", "Live"),
}


@pytest.fixture
def matcher(empty):
    root = empty.store.files.add_folder(empty.data_folder / "music")
    for name, tags in HERE.items():
        empty.store.tags.save(None, empty.store.files.save(None, root.id, name, 0, 0, ""), root.path / name, name, tags)
    return Matcher(empty.store)


@pytest.mark.parametrize(
    ("path", "title", "artist", "seconds", "expected"),
    [
        ("D:\\Musik\\tides\\01 ebb.mp3", "", "", 0, 1),
        ("/x/renamed.ogg", "EBB", "Venn, Oda", 201, 1),
        ("/x/Tides/01 Ebb.flac", "Ebb", "Oda Venn", 290, 1),  # a player that misjudged the length
        ("/x/renamed.ogg", "Ebb", "Oda Venn", 290, "another length"),
        ("/x/renamed.ogg", "Ebb", "", 200, "no artist"),
        ("/x/renamed.ogg", "Ebb (Live)", "Oda Venn", 200, None),
        ("/x/Finn Ro/Tides/01 Ebb.flac", "Ebb", "Finn Ro", 200, "other tags"),
        ("/x/Oda Venn/Tides/01 Ebb.flac", "Chainsaw", "Finn Ro", 99, None),
        ("/x/Finn Ro/Unknown Album/Low Sun.mp3", "Low Sun", "Finn Ro", 180, None),
        ("/x/Finn Ro/Unknown Album/Low Sun.mp3", "", "", 0, None),
        ("/x/Disc 9/01.mp3", "Track 01", "Unknown Artist", 150, None),
        ("/x/y.mp3", "Chainsaw", "Pines", 300, 4),
        ("", "Chainsaw", "Pines", 300, 4),
    ],
)
def test_what_is_enough_to_match_and_what_is_in_doubt(matcher, path, title, artist, seconds, expected):
    found = matcher.find(Identity([path] if path else [], [title], [artist], "", seconds))
    assert found.song_ids == ([expected] if isinstance(expected, int) else [])
    assert [expected in reason for _, reason in found.doubts] == ([True] if isinstance(expected, str) else [])
