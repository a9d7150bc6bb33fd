import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from urllib.parse import quote

import pytest

from playlistgen import Library, Station
from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.playlists.moving_in import move_in
from playlistgen.app.playlists.other_libraries import read_foreign_library
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.undo import undo_latest
from playlistgen.domain import ChangeKind, InputError

from support.music import calm, tone, write
from support.other_players import write_itunes, write_rhythmbox, write_strawberry

ADDED, PLAYED = 1_300_000_000, 1_600_000_000


def plist_date(seconds):
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)


def elsewhere(title, root="file://localhost/C:/Users/Zo%C3%AB/Music"):
    return f"{root}/{title.split()[0].upper()}/{quote(title)}.flac"


def bring(library, path):
    return move_in(library, read_foreign_library(path), path.parent)


def history(library, title):
    song = library.find_song(title)
    return song.rating, song.plays, song.skips


def playlists(library):
    return {each.name: [song.title for song in each.songs] for each in Playlist.all(library)}


def itunes(folder, plays=7, road=(1, 0, 3)):
    first = {"Rating": 80, "Play Count": plays, "Skip Count": 2, "Loved": True}
    first |= {"Date Added": plist_date(ADDED), "Play Date UTC": plist_date(PLAYED)}
    tracks = [
        {"Name": "calm 1", "Location": elsewhere("calm 1"), **first},
        {"Name": "calm 2", "Location": elsewhere("calm 2"), "Rating": 100, "Rating Computed": True},
        {"Name": "Film", "Location": elsewhere("calm 3"), "Rating": 20, "Has Video": True},
        {"Name": "Lost", "Artist": "R&B <i>", "Location": elsewhere("calm 77"), "Rating": 60},
    ]
    lists = [("Trips", [0, 1], {"Folder": True}), ("Empty", [], {}), ("Road & <b>", road, {})]
    return write_itunes(folder / "iTunes Music Library.xml", tracks, lists)


def rhythmbox(folder):
    addresses = [elsewhere(f"calm {number}", "file:///home/zoe/Music") for number in (1, 2, 77)]
    first = {"rating": 4, "play-count": 7, "first-seen": ADDED, "last-played": PLAYED}
    entries = [
        {"title": "calm 1", "duration": 3, "location": addresses[0], **first},
        {"title": "calm 2", "duration": 3, "location": addresses[1]},
        {"title": "Lost", "artist": "R&B <i>", "location": addresses[2]},
    ]
    return write_rhythmbox(folder, entries, {"Road & <b>": [addresses[1], addresses[0], addresses[2]]})


def strawberry(folder, clementine=False):
    first = {"rating": 0.8, "playcount": 7, "skipcount": 2, "ctime": ADDED, "lastplayed": PLAYED}
    songs = [
        {"title": "calm 1", "length": 3 * 10**9, "url": elsewhere("calm 1", "file:///Volumes/Disk"), **first},
        {"title": "calm 2", "length": 3 * 10**9, "url": elsewhere("calm 2", "file:///Volumes/Disk")},
        {"title": "Lost", "artist": "R&B <i>", "url": elsewhere("calm 77")},
    ]
    return write_strawberry(folder / "player.db", songs, {"Road & <b>": [1, 0, 2]}, clementine)


def clementine(folder):
    return strawberry(folder, clementine=True)


@pytest.mark.parametrize("player", [itunes, rhythmbox, strawberry, clementine])
def test_a_library_comes_in_once_and_can_be_undone(two_kinds, tmp_path, player):
    (folder := tmp_path / "other player").mkdir()
    path = player(folder)
    untouched = {file: file.read_bytes() for file in folder.iterdir()}
    for turn in range(2):
        result = bring(two_kinds, path)
        assert (result.import_id is None) == bool(turn)
        assert result.unmatched == [("R&B <i> – Lost", "no such file is in the library")]
        assert history(two_kinds, "calm 1") == (4, 7, 0 if player is rhythmbox else 2)
        assert history(two_kinds, "calm 2") == history(two_kinds, "calm 3") == (None, 0, 0)
        assert playlists(two_kinds) == {"Road & <b>": ["calm 2", "calm 1"]}
    song = two_kinds.find_song("calm 1")
    assert (song.added, song.played) == (ADDED, PLAYED)
    assert two_kinds.songs("liked:yes") == ([song] if player is itunes else [])
    assert {file: file.read_bytes() for file in folder.iterdir()} == untouched
    undo_latest(two_kinds, ChangeKind.IMPORT)
    assert (history(two_kinds, "calm 1"), playlists(two_kinds)) == ((None, 0, 0), {})
    with pytest.raises(InputError, match="no import"):
        undo_latest(two_kinds, ChangeKind.IMPORT)


def test_a_later_export_replaces_the_earlier_and_our_own_history_stays(two_kinds, tmp_path):
    song = two_kinds.find_song("calm 1")
    Station.my_mix(two_kinds).record(song, "played")
    bring(two_kinds, itunes(tmp_path))
    two_kinds.opinions.rate([song.id], 2)
    bring(two_kinds, itunes(tmp_path, plays=10, road=[0]))
    assert (history(two_kinds, "calm 1"), playlists(two_kinds)) == ((2, 11, 2), {"Road & <b>": ["calm 1"]})
    undo_latest(two_kinds, ChangeKind.IMPORT)
    assert (history(two_kinds, "calm 1"), playlists(two_kinds)) == ((2, 8, 2), {"Road & <b>": ["calm 2", "calm 1"]})


def test_a_playlist_that_was_changed_here_is_left_alone(two_kinds, tmp_path):
    bring(two_kinds, itunes(tmp_path))
    Playlist.open(two_kinds, "Road & <b>").remove([0])
    bring(two_kinds, itunes(tmp_path, road=[1]))
    undo_latest(two_kinds, ChangeKind.IMPORT)
    assert playlists(two_kinds) == {"Road & <b>": ["calm 1"]}


def test_a_backup_holds_stars_and_imports_and_counts_nothing_twice(two_kinds, scanned, tmp_path):
    bring(two_kinds, path := itunes(tmp_path))
    two_kinds.opinions.rate([two_kinds.find_song("drums 4").id], 5)
    export_library(two_kinds, tmp_path / "taught.json")
    with Library(tmp_path / "new computer") as other:
        other.new_scan([scanned / "music"]).run(analyse=False)
        for _ in range(2):
            restore_library(other, tmp_path / "taught.json")
        assert bring(other, path).import_id is None
        assert (history(other, "calm 1"), history(other, "drums 4")) == ((4, 7, 2), (5, 0, 0))
        assert other.find_song("calm 1").added == ADDED
        assert list(playlists(other)) == ["Road & <b>"]


ENTITIES = b'<?xml version="1.0"?><!DOCTYPE plist [<!ENTITY a "aaaa">]><plist><dict><key>&a;</key></dict></plist>'


@pytest.mark.parametrize(
    ("player", "spoil", "cause"),
    [
        (itunes, lambda data: data[: len(data) // 2], "damaged or cut short"),
        (itunes, lambda _: ENTITIES, "declares XML entities"),
        (itunes, lambda _: b"<plist><dict><key>Volume</key><integer>3</integer></dict></plist>", "not a library"),
        (itunes, lambda _: b"hdfm" + bytes(99), "Export Library"),
        (itunes, lambda _: b"", "damaged, or is no library"),
        (rhythmbox, lambda data: data[:-20], "damaged or cut short"),
        (strawberry, lambda data: data[:5000], "damaged or locked"),
        (strawberry, lambda data: data.replace(b"playcount", b"something"), "not Strawberry"),
    ],
)
def test_a_wrong_file_is_named_as_such_and_changes_nothing(two_kinds, tmp_path, player, spoil, cause):
    path = player(tmp_path)
    path.write_bytes(spoil(path.read_bytes()))
    before = two_kinds.revisions()
    with pytest.raises(InputError, match=cause):
        bring(two_kinds, path)
    assert two_kinds.revisions() == before


@pytest.mark.parametrize("folder", ["CD1", "Greatest Hits"])
def test_another_artists_file_of_the_same_name_gets_no_history(empty, tmp_path, folder):
    write(tmp_path / f"music/Ann/{folder}/01.flac", tone(440, 1), title="Dawn", artist="Ann")
    empty.new_scan([tmp_path / "music"]).run(analyse=False)
    track = {"Name": "Dusk", "Artist": "Bo", "Total Time": 300_000, "Location": f"file:///D:/Bo/{folder}/01.flac"}
    assert bring(empty, write_itunes(tmp_path / "Library.xml", [track])).uses == {}


def test_a_playlist_past_the_limit_is_refused_and_not_cut(two_kinds, tmp_path, monkeypatch):
    monkeypatch.setattr("playlistgen.app.playlists.moving_in.MOST_ENTRIES", 2)
    with pytest.raises(InputError, match="“Road & <b>” has more than 2 entries"):
        bring(two_kinds, itunes(tmp_path))
    assert playlists(two_kinds) == {}


def entry(number, root="file:///home/zoe/Music", **facts):
    return {"location": elsewhere(f"calm {number}", root)} | {
        name.replace("_", "-"): fact for name, fact in facts.items()
    }


@pytest.mark.parametrize(
    ("second", "plays", "lists"),
    [
        ({"play_count": 2, "first_seen": PLAYED, "last_played": PLAYED + 9}, 42, 2),  # a laptop
        ({"play_count": 43, "first_seen": ADDED, "last_played": PLAYED + 9}, 43, 1),  # the same one, later
        ({"play_count": 30, "first_seen": ADDED, "last_played": PLAYED - 9}, 40, 2),  # an old copy of it
    ],
)
def test_each_library_is_its_own_and_the_same_plays_count_once(two_kinds, tmp_path, second, plays, lists):
    first = entry(1, rating=5, play_count=40, first_seen=ADDED, last_played=PLAYED)
    bring(two_kinds, write_rhythmbox(tmp_path, [first], {"Best": [first["location"]]}))
    later = entry(1, **second) | ({"rating": 5} if lists == 1 else {})
    bring(two_kinds, write_rhythmbox(tmp_path, [later], {"Best": [entry(2)["location"]]}))
    assert (history(two_kinds, "calm 1"), len(playlists(two_kinds))) == ((5, plays, 0), lists)


def test_a_library_made_from_another_adds_only_the_plays_since(two_kinds, tmp_path):
    bring(two_kinds, write_rhythmbox(tmp_path, [entry(n, play_count=9, last_played=PLAYED + n) for n in (1, 2, 3)], {}))
    rows = [{"url": elsewhere(f"calm {n}"), "playcount": 9, "lastplayed": PLAYED + n} for n in (1, 2, 3)]
    rows[0] |= {"playcount": 11, "lastplayed": PLAYED + 999}
    bring(two_kinds, write_strawberry(tmp_path / "player.db", rows, {}))
    assert [history(two_kinds, f"calm {number}")[1] for number in (1, 2, 3)] == [11, 9, 9]


def test_no_import_undoes_what_was_done_since(two_kinds, tmp_path):
    bring(two_kinds, itunes(tmp_path))
    two_kinds.opinions.unlike([two_kinds.find_song("calm 1").id])
    bring(two_kinds, write_rhythmbox(tmp_path, [entry(1, rating=1)], {}))
    bring(two_kinds, itunes(tmp_path, plays=9, road=[0]))
    assert bring(two_kinds, itunes(tmp_path)).import_id is None
    assert (history(two_kinds, "calm 1"), playlists(two_kinds)) == ((1, 9, 2), {"Road & <b>": ["calm 1"]})
    assert two_kinds.songs("liked:yes") == []


def test_history_waits_for_a_song_that_is_added_or_settled_later(two_kinds, tmp_path, quick_scans):
    write(tmp_path / "more/live.flac", calm(31), title="Live", artist="Ann")
    two_kinds.scan([tmp_path / "more"])
    tracks = [
        {"Name": title, "Artist": "Ann", "Total Time": length, "Play Count": 5}
        for title, length in (("Later", 3000), ("Live", 99_000))
    ]
    path = write_itunes(
        tmp_path / "Library.xml", [*tracks, {"Location": elsewhere("calm 1")}], [("All", [0, 1, 2], {})]
    )
    assert "another length" in bring(two_kinds, path).unmatched[1][1]
    assert (len(two_kinds.songs()), playlists(two_kinds)) == (21, {"All": ["calm 1"]})
    write(tmp_path / "more/x.mp3", calm(30), title="Later", artist="Ann")
    two_kinds.scan()
    ((lost, found, _),) = two_kinds.doubts()
    two_kinds.same_song(lost.id, found.id)
    assert playlists(two_kinds) == {"All": ["Later", "Live", "calm 1"]}
    assert (bring(two_kinds, path).import_id, len(two_kinds.songs("plays:5"))) == (None, 2)


@pytest.mark.parametrize("clementine", [False, True])
def test_hidden_rows_shop_items_and_songs_known_only_to_a_playlist(two_kinds, tmp_path, clementine):
    rows = [
        {"url": elsewhere("calm 1", root), "playcount": plays} for root, plays in (("file:///a", 40), ("file:///b", 42))
    ]
    path = write_strawberry(tmp_path / "player.db", rows, {"Mine": [1, 0, 0]}, clementine)
    own, shop, file = ("'Library'", "'Jamendo'", "'File'") if clementine else (2, 6, 1)
    address = "filename" if clementine else "url"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"""
            ALTER TABLE songs ADD unavailable; UPDATE songs SET unavailable = ROWID = 1;
            ALTER TABLE playlist_items ADD type; ALTER TABLE playlist_items ADD title;
            ALTER TABLE playlist_items ADD length;
            UPDATE playlist_items SET type = iif(ROWID = 1, {own}, {shop});
            UPDATE playlist_items SET type = {file}, {address} = 'file:///x/calm 2.mp3', length = 3e9 WHERE ROWID = 3;
        """)
    bring(two_kinds, path)
    assert (history(two_kinds, "calm 1")[1], playlists(two_kinds)) == (42, {"Mine": ["calm 1", "calm 2"]})


@pytest.mark.parametrize("odd", [b"\x04", b"\xe9", b"\0", b"&#55357;&#56846;", b" & ", b"<3"])
@pytest.mark.parametrize("player", [itunes, rhythmbox])
def test_a_broken_character_costs_nothing_else(two_kinds, tmp_path, player, odd):
    path = player(tmp_path)
    path.write_bytes(path.read_bytes().replace(b"calm 2<", b"calm 2" + odd + b"<"))
    assert bring(two_kinds, path).unmatched == [("R&B <i> – Lost", "no such file is in the library")]
    assert playlists(two_kinds) == {"Road & <b>": ["calm 2", "calm 1"]}


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_a_library_in_another_encoding_is_read(tmp_path, encoding):
    path = write_itunes(tmp_path / "Library.xml", [{"Name": "Zoë"}])
    path.write_bytes(path.read_text("utf-8").replace("UTF-8", encoding).encode(encoding))
    assert [song.title for song in read_foreign_library(path).songs] == ["Zoë"]


def test_a_date_in_the_future_is_no_date(two_kinds, tmp_path):
    track = {"Location": elsewhere("calm 1"), "Play Count": 1, "Play Date UTC": datetime(2140, 2, 6)}
    bring(two_kinds, write_itunes(tmp_path / "Library.xml", [track]))
    assert (two_kinds.find_song("calm 1").plays, two_kinds.find_song("calm 1").played) == (1, None)
