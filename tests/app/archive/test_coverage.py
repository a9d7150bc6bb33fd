"""Every column of the library is exported, or declared to need no export."""

from dataclasses import asdict

import pytest

from playlistgen import Library, Shelves, SongMap, Station
from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.library.corrections import correct_tags
from playlistgen.app.playlists.moving_in import move_in
from playlistgen.app.playlists.other_libraries import read_foreign_library
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.app.playlists.recipes import LiveRule
from playlistgen.app.recordings.logs import keep_waiting
from playlistgen.app.stations.guests import set_guests
from playlistgen.app.stations.station import StationOptions
from playlistgen.domain import Label, LoggedListen, LoggedTrack, Occasion, Tags
from playlistgen.store.tables.settings import EXPORTED_SETTINGS

from support.other_players import write_itunes, write_rhythmbox

# The test fails unless each of these holds something, and the same after a restore.
EXPORTED = {
    "songs": "listed_at",
    "stations": "name listens_begun options",
    "seeds": "station_id song_id added_at",
    "listens": "station_id song_id started_at ending heard duration label unattended full_play excuse source",
    "waiting_tracks": "artist title album seconds path",
    "waiting_listens": "track_id started_at source heard ended",
    "verdicts": "station_id song_id given_at label occasion listen_id",
    "rests": "song_id until",
    "bookmarks": "song_id position",
    "playlists": "name recipe",
    "playlist_songs": "playlist_id place song_id",
    "shelves": "parent_id name reach",
    "ratings": "song_id stars given_at",
    "unloved": "song_id",
    "corrections": "song_id field value",
    "imports": "source player playlists digest lineage",
    "imported": "song_id import_id item rating loved plays skips added played",
    "links": "song_id other_id kind evidence reason",
}
# With their steps of undo. The map that is in force is compared in test_archive.py.
EXPORTED_AS_THEY_STAND = {
    "similarity_steps": "undone weights start",
    "judgements": "song_id kind number belongs act",
    "map_cells": "number q r region songs shelf_id name added draft_of",
    "settings": "name json",  # the store refuses one that is not declared
}
FOUND_BY_A_SCAN = {
    "songs": f"""file_id status reason analyser measured_tempo loudness heard energy tag_rating tag_plays file_tags
        {" ".join(Tags.__dataclass_fields__)}""",
    "files": "folder_id relative size modified_ns fingerprint online stale hidden gone",
    "places": "file_id path ending",
    "descriptors": "song_id source version vector",
    "sketches": "song_id samples",
    "spaces": "unit_length",
    "scalings": "space_id source version facets fitted_on settled mean spread",
}
DERIVED = {
    "songs": """copy_of revision words sought shown_as rating loved liked plays skips earlier_plays earlier_skips added
        played""",
    "verdicts": "after_listen",
    "revisions": "topic number",
    "listings": "name revision",
    "song_groups": "listing place title artist year members",
    "unsettled": "song_id",
}
OF_THIS_COMPUTER = {
    "folders": "path watched",
    "listens": "import_id",
    "waiting_listens": "import_id",
    "journal": "kind subject summary before",
    "similarity_steps": "reversal",
}


def test_every_column_is_declared(empty):
    kinds = (EXPORTED, EXPORTED_AS_THEY_STAND, FOUND_BY_A_SCAN, DERIVED, OF_THIS_COMPUTER)
    declared = {(table, column) for kind in kinds for table, columns in kind.items() for column in columns.split()}
    sql = """SELECT own.name, info.name FROM sqlite_schema AS own, pragma_table_info(own.name) AS info
        WHERE own.type = 'table' AND own.name NOT LIKE 'sqlite%' AND own.name NOT LIKE 'song_words%'
        AND info.name != 'id' AND info.name NOT LIKE '%_key'"""
    assert set(empty.store.rows(sql)) - declared == set()


def test_a_setting_that_is_not_declared_is_refused(empty):
    with pytest.raises(KeyError, match="not declared"):
        empty.set_preference("favourite colour", "blue")


def teach_everything(library, folder):
    songs = sorted(library.songs(), key=lambda song: song.id)
    station = Station.create(library, "Calm", songs[:1])
    for each in Station.all(library):
        each.configure(**asdict(StationOptions(adventure=0.5)))
    for song, label in zip(songs[1:], ("played", "played", "played", "skipped", "liked"), strict=False):
        station.record(song, label)
    station.judge(songs[1], Label.DISLIKED, Occasion.PLAYING, 1)
    set_guests(library, True)
    station.record(songs[6], "played")
    library.rest(songs[7], for_ever=True)
    library.store.playback.set_bookmark(songs[8].id, 1.5)
    Playlist.create(library, "Live", recipe=LiveRule("rating:5"))
    shelves = Shelves(library)
    shelves.put(songs[:3], "Soft/Chords")
    shelves.reject(songs[1])
    shelves.reach("Soft", 1)
    SongMap(library).move_to_new_cell(songs[9])
    library.opinions.rate([songs[9].id], 4)
    correct_tags(library, [songs[10].id], {"title": "Other"})
    entry = {"location": songs[11].path.as_uri(), "first-seen": 10**9, "last-played": 10**9 + 9, "play-count": 3}
    track = {"Location": entry["location"], "Rating": 60, "Loved": True, "Skip Count": 2}
    unsure = {"Name": songs[12].title, "Total Time": 3000, "Play Count": 1}
    for path in (
        write_rhythmbox(folder, [entry], {}),
        write_itunes(folder / "a.xml", [track, unsure], [("Road", [0, 1], {})]),
    ):
        move_in(library, read_foreign_library(path), folder)
    keep_waiting(library.store, [LoggedListen(LoggedTrack("A", "B", "C", 9, "/D"), 1e9, "Rockbox", 3, "unknown")])
    library.opinions.unlike([songs[11].id])
    library.same_song(songs[13].id, songs[14].id)
    library.choose_encoding("cp1251")
    library.set_preference("whole works", True)
    library.keep_out(KeptOut(genres=("Jazz",)))
    shelves.boldness = 0.2


def contents(library):
    """Ids are comparable, since both libraries list the same files in one order."""
    settings = {name: library.store.settings.get(name) for name in EXPORTED_SETTINGS}
    return settings | {
        table: sorted(library.store.rows(f"SELECT {', '.join(columns.split())} FROM {table}"), key=repr)
        for table, columns in EXPORTED.items()
    }


@pytest.mark.parametrize("music_first", [True, False])
def test_all_that_was_taught_is_the_same_after_a_restore(two_kinds, scanned, tmp_path, music_first):
    teach_everything(two_kinds, tmp_path)
    taught = contents(two_kinds)
    assert None not in taught.values()
    for table, columns in EXPORTED.items():
        assert list(map(any, zip(*taught[table], strict=True))) == [True] * len(columns.split()), table
    export_library(two_kinds, tmp_path / "taught.json")
    with Library(tmp_path / "other") as other:
        if music_first:
            other.new_scan([scanned / "music"]).run(analyse=False)
        for _ in range(2):
            restore_library(other, tmp_path / "taught.json")
            other.new_scan([scanned / "music"]).run(analyse=False)
            assert contents(other) == taught
