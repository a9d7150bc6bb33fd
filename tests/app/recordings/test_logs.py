"""Listening histories from other players."""

import json
import time
import zipfile
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playlistgen import PlaylistgenError, Station
from playlistgen.app.archive.export import export_library
from playlistgen.app.archive.restore import restore_library
from playlistgen.app.library.corrections import correct_tags
from playlistgen.app.library.history import export_log, import_logs, timeline
from playlistgen.app.stations.evenings import forget_evening
from playlistgen.app.undo import last_change_id, undo_change, undo_latest
from playlistgen.domain import Tags
from playlistgen.files.listening_logs import holds_an_export, parse_log

from support import music

START = 1_700_000_000
SONGS = [
    ("Björk", "Jóga"),
    ("Simon & Garfunkel", "America - 2001 Remaster"),
    ("Nelly feat. Kelly Rowland", "Dilemma"),
    ("311", "1979"),
    ("Nirvana", "Lithium (Live)"),
    ("Hank Williams, Jr.", "Jambalaya"),
    ("Peter, Paul and Mary", "500 Miles"),
    ("Queen & David Bowie", "Under Pressure"),
    ("John Williams", 'Main Title - From "Jaws"'),
]


@pytest.fixture
def library(plant):
    library = plant(1, len(SONGS), [Tags(title, 200, artist, "Album") for artist, title in SONGS])
    library.clock = lambda: START + 10**6
    return library


def when(seconds, form):
    return datetime.fromtimestamp(seconds, UTC).strftime(form)


def account(listens):
    rows = [
        {
            "endTime": when(at + heard, "%Y-%m-%d %H:%M"),
            "artistName": artist,
            "trackName": title,
            "msPlayed": 1000 * heard,
        }
        for artist, title, at, heard in listens
    ]
    return "StreamingHistory0.json", json.dumps(rows)


def extended(listens):
    rows = [
        {
            "ts": when(at + heard, "%Y-%m-%dT%H:%M:%SZ"),
            "username": "private-name",
            "platform": "private-phone",
            "ip_addr": "192.0.2.77",
            "ms_played": 1000 * heard,
            "master_metadata_album_artist_name": artist,
            "master_metadata_track_name": title,
            "master_metadata_album_album_name": "Album",
            "reason_end": "trackdone" if heard > 100 else "fwdbtn",
            "skipped": None,
        }
        for artist, title, at, heard in listens
    ]
    podcast = {"ts": "2023-11-14T10:00:00Z", "ms_played": 9, "master_metadata_track_name": None, "episode_name": "Talk"}
    return "Streaming_History_Audio_2023_0.json", json.dumps([*rows, podcast])


def listenbrainz(listens):
    rows = (
        {"listened_at": at, "user_name": "private-name", "track_metadata": {"artist_name": artist, "track_name": title}}
        for artist, title, at, heard in listens
        if heard > 100
    )
    return "listens.jsonl", "\n".join(map(json.dumps, rows))


def lastfm(listens, heading="", form="{artist},Album,{title},{written}"):
    rows = [
        form.format(artist=artist, title=title, at=at, written=when(at, "%d %b %Y %H:%M"))
        for artist, title, at, heard in listens
        if heard > 100
    ]
    return "scrobbles.csv", "\r\n".join([heading, *rows, ""])


def lastfm_with_ids(listens):
    heading = "uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid"
    return lastfm(listens, heading, '"{at}","{written}","{artist}","","Album","","{title}",""')


def lastfm_with_semicolons(listens):
    return lastfm(listens, "\ufeffArtist;Album;AlbumId;Track;Date#private-name", '"{artist}";"";"";"{title}";"{at}000"')


def scrobbler(listens):
    rows = [f"{a}\tAlbum\t{title}\t1\t200\t{'SL'[heard > 100]}\t{at}\t" for a, title, at, heard in listens]
    return ".scrobbler.log", "\n".join(["#AUDIOSCROBBLER/1.1", "#TZ/UTC", "#CLIENT/private-phone", *rows])


WITH_SKIPS = [account, extended, scrobbler]
FORMATS = [*WITH_SKIPS, listenbrainz, lastfm, lastfm_with_ids, lastfm_with_semicolons]
LISTENS = [("Björk", "Jóga", START, 200), ("Björk", "Jóga", START + 200, 200), ("311", "1979", START + 400, 5)]


def bring(library, folder, form, listens=LISTENS):
    name, text = form(listens)
    (folder / name).write_text(text, "utf-8")
    return import_logs(library, folder / name, print)


def labels(library):
    return [(song.id, entry.label) for song, entry, _ in timeline(library, 99)][::-1]


@pytest.mark.parametrize("form", FORMATS)
def test_each_format_is_read_once_keeps_nothing_private_and_can_be_undone(library, tmp_path, form):
    wanted = [(1, "played"), (1, "played"), *[(4, "skipped")] * (form in WITH_SKIPS)]
    bring(library, tmp_path, form)
    assert bring(library, tmp_path, form).import_id is None
    assert labels(library) == wanted
    assert timeline(library, 99)[-1].entry.at == pytest.approx(START, abs=60)
    assert library.song(1).plays == 2
    stored = b"".join(path.read_bytes() for path in library.data_folder.glob("library.sqlite*"))
    assert (b"private-" in stored, b"192.0.2" in stored) == (False, False)
    undo_latest(library)
    assert (labels(library), library.song(1).plays) == ([], 0)


@pytest.mark.parametrize("first", FORMATS[:5])
@pytest.mark.parametrize("second", FORMATS[:5])
def test_overlapping_files_count_nothing_twice(library, tmp_path, first, second):
    later = [*LISTENS[1:], ("Björk", "Jóga", START + 4000, 200)]
    bring(library, tmp_path, first)
    bring(library, tmp_path, second, later)
    assert (library.song(1).plays, library.song(4).skips) == (3, first in WITH_SKIPS or second in WITH_SKIPS)


@pytest.mark.parametrize(
    ("artist", "title", "song_id"),
    [
        ("BJORK", "joga - Remastered 2011", 1),
        ("Björk", "Jóga (feat. Somebody) [Explicit]", 1),
        ("Simon and Garfunkel", "America", 2),
        ("Nelly", "Dilemma (feat. Kelly Rowland)", 3),
        ("Nirvana", "Lithium - Live", 5),
        ("Nirvana", "Lithium", None),
        ("Björk", "Jóga - Live / Remastered", None),
        ("Paul Simon", "America", None),
        ("Eve feat. Kelly Rowland", "Dilemma", None),
        ("Hank Williams", "Jambalaya", None),
        ("Hank Williams Jr", "Jambalaya", 6),
        ("Peter and Gordon", "500 Miles", None),
        ("Queen", "Under Pressure - Remastered 2011", 8),
        ("John Williams", 'Main Title - From "Star Wars"', None),
        ("John Williams", "Main Title", 9),
        ("312", "1979", None),
        ("", "Jóga", None),
    ],
)
def test_a_song_is_found_by_its_title_and_its_own_artist(library, tmp_path, artist, title, song_id):
    result = bring(library, tmp_path, account, [(artist, title, START, 200)])
    assert (labels(library), result.waiting) == (([(song_id, "played")], 0) if song_id else ([], 1))


def test_rows_above_the_headings_and_a_second_scrobble_of_one_play_change_nothing(library, tmp_path):
    rows = f"sep=;\nMy scrobbles\nArtist;Track;UTS\nBjörk;Jóga;{START}\nBjörk;Jóga;{START + 6}"
    assert bring(library, tmp_path, lambda _: ("a.csv", rows)).added == 1


def test_imports_are_undone_in_turn_also_after_an_evening_has_come_back(library, tmp_path):
    bring(library, tmp_path, extended, LISTENS[:2])
    first = last_change_id(library)
    bring(library, tmp_path, extended)
    with pytest.raises(PlaylistgenError, match="later import"):
        undo_change(library, first)
    forget_evening(library)
    counts = []
    for _ in range(3):
        undo_latest(library)
        counts.append(len(labels(library)))
    assert counts == [3, 2, 0]


def test_a_backup_adds_no_listen_that_another_log_has_brought(library, tmp_path):
    bring(library, tmp_path, extended)
    export_library(library, tmp_path / "backup.json")
    undo_latest(library)
    bring(library, tmp_path, lastfm)
    restore_library(library, tmp_path / "backup.json")
    assert labels(library) == [(1, "played"), (1, "played"), (4, "skipped")]


def test_a_corrected_title_takes_up_its_waiting_listens(library, tmp_path):
    bring(library, tmp_path, account, [("Björk", "Hunter", START, 200)])
    correct_tags(library, [1], {"title": "Hunter"})
    assert labels(library) == [(1, "played")]


def test_a_zip_and_a_folder_give_the_same(library, tmp_path):
    files = dict([account(LISTENS), extended(LISTENS), ("Userdata.json", '{"email": "x"}')])
    (folder := tmp_path / "export" / "MyData").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("__MACOSX/MyData/._StreamingHistory0.json", b"\0\5")
        for name, text in files.items():
            archive.writestr(f"MyData/{name}", text)
            (folder / name).write_text(text)
    assert (holds_an_export(folder.parent), holds_an_export(tmp_path)) == (True, False)
    assert import_logs(library, tmp_path / "export.zip", print).added == 3
    undo_latest(library)
    assert import_logs(library, folder.parent, print).added == 3


@pytest.mark.usefixtures("quick_scans")
@pytest.mark.parametrize("undone", [False, True])
def test_listens_wait_for_their_songs(empty, tmp_path, undone):
    for form in (account, extended, lastfm):
        assert bring(empty, tmp_path, form).added == 0
    for _ in range(3 * undone):
        undo_latest(empty)
    music.write(tmp_path / "music" / "a.flac", music.calm(0), title="Jóga", artist="Björk")
    empty.new_scan([tmp_path / "music"]).run(analyse=False)
    assert labels(empty) == [(1, "played")] * (0 if undone else 2)
    assert len(empty.store.logs.waiting_tracks()) == (0 if undone else 2)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set here")
def test_rockbox_logs_paths_and_local_time(two_kinds, tmp_path, monkeypatch):
    lines = ["# Started Ver. 4.0", f"{START}:3000:3000:/<HDD0>/Music/calm/calm 1.flac", "junk"]
    lines += [f"{START + 9}:900:3000:/Music/drums/drums 2.mp3", "5000:3000:3000:/Music/calm/calm 1.flac"]
    (tmp_path / "playback.log").write_text("\n".join(lines))
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        result = import_logs(two_kinds, tmp_path / "playback.log", print)
    time.tzset()
    found = [(song.title, entry.label, source) for song, entry, source in timeline(two_kinds, 9)]
    assert found == [("drums 2", "skipped", "Rockbox"), ("calm 1", "played", "Rockbox")]
    assert (timeline(two_kinds, 9)[1].entry.at, result.undated) == (START - 3 + 5 * 3600, 1)


def test_an_exported_log_holds_the_history_and_never_replaces_another_file(library, tmp_path):
    Station.my_mix(library).record(library.song(1), "played")
    Station.my_mix(library).record(library.song(4), "skipped")
    for _ in range(2):
        assert export_log(library, tmp_path / ".scrobbler.log", "playlistgen 1") == 2
    lines = (tmp_path / ".scrobbler.log").read_text("utf-8").splitlines()
    assert (lines[1], lines[3]) == ("#TZ/UTC", f"Björk\tAlbum\tJóga\t\t200\tL\t{START + 10**6}\t")
    assert import_logs(library, tmp_path / ".scrobbler.log", print).known == 2
    (tmp_path / "song.mp3").write_bytes(b"ID3")
    with pytest.raises(PlaylistgenError, match="is there already"):
        export_log(library, tmp_path / "song.mp3", "playlistgen 1")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", account(LISTENS)[1][:-20], "damaged.*truncated"),
        ("a.json", '{"playlists": []}', "holds no listens"),
        ("a.json", "", "holds no listens"),
        ("a.zip", "PK", "cut short"),
        ("a.csv", "artist,track\nBjörk,Jóga", "no column for the date"),
        ("a.csv", "artist,track,date\nBjörk,Jóga,01/02/2023", "Dates are like"),
        ("rip.log", "Exact Audio Copy V1.0", "holds no listens"),
    ],
)
def test_a_bad_file_names_the_cause(library, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(PlaylistgenError, match=cause):
        import_logs(library, tmp_path / name, print)
    assert library.store.imports.all() == []


@given(st.sampled_from(FORMATS), st.integers(0, 400), st.text("0123456789-:/\t\n,;x²", max_size=30))
def test_a_garbled_log_gives_finite_times_or_is_refused(form, place, noise):
    text = form(LISTENS)[1].strip()
    listens = []
    with suppress(ValueError):
        listens = parse_log(text[:place] + noise + text[place:])
    assert all(abs(listen.at) < 1e15 and listen.heard >= 0 for listen in listens)
