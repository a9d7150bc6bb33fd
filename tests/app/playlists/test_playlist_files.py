import os
import shutil

import hypothesis
import pytest
from hypothesis import strategies as st

from playlistgen import Library, PlaylistgenError
from playlistgen.app.playlists.importing import resolve
from playlistgen.files import playlists as playlist_reading
from playlistgen.files.playlists import write_playlist

from support import music
from support.names import NOT_UTF8, allowed
from support.silent_output import has_libvlc
from support.speakers import wait_until

AWKWARD = allowed(
    "a [1] #2 %20 é.flac",
    "Live: 1999.flac",
    "#1 Crush.flac",
    "[x] what?.flac",
    " lead & <trail> .flac",
    "sub dir/100%.flac",
    "sub dir/a b.flac",
    "sub dir/a%20b.flac",
    "back\\slash.flac",
    "line\nbreak.flac",
    '"quoted".flac',
    "日本語 File1=x;.flac",
    f"{NOT_UTF8}.flac",
)
FORMATS = ["m3u8", "pls", "xspf"]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    root = tmp_path_factory.mktemp("awkward #%")
    for number, name in enumerate(AWKWARD):
        plain = music.write(root / "new.flac", music.tone(300 + 50 * number, 0.3), title=f"One\r\n/etc/two {number}")
        (root / "music" / name).parent.mkdir(parents=True, exist_ok=True)
        plain.rename(root / "music" / name)
    with Library(root / "data") as library:
        library.scan([root / "music"], jobs=1)
        assert len(library.songs()) == len(AWKWARD)
        yield library


@hypothesis.given(
    st.lists(st.integers(0, len(AWKWARD) - 1), max_size=20),
    st.sampled_from(FORMATS),
    st.booleans(),
    st.sampled_from([".", "..", "sub dir"]),
)
def test_export_then_import_gives_the_same_playlist(awkward, places, kind, relative, folder):
    songs = [awkward.songs()[place] for place in places]
    write_playlist(path := awkward.folders()[0] / folder / f"Mix.{kind}", songs, relative)
    found = resolve(awkward, path)
    assert (found.name, found.song_ids, found.unresolved) == ("Mix", [song.id for song in songs], [])


@pytest.mark.parametrize("relative", [False, True])
@pytest.mark.parametrize("kind", FORMATS)
def test_libvlc_plays_every_entry(awkward, speakers, kind, relative):
    if not has_libvlc():
        pytest.skip("there is no libVLC")
    import vlc

    songs = awkward.songs()
    write_playlist(path := awkward.folders()[0] / f"vlc.{kind}", songs, relative)
    instance = vlc.Instance("--quiet", "--no-video", "--aout=adummy")
    listing = instance.media_new_path(os.fsencode(path))
    listing.parse_with_options(vlc.MediaParseFlag.local, 10_000)
    wait_until(lambda: listing.get_parsed_status() == vlc.MediaParsedStatus.done)
    entries = list(listing.subitems())
    assert len(entries) == len(songs)
    for entry in entries:
        player = instance.media_player_new()
        player.set_media(entry)
        player.play()
        wait_until(lambda player=player: player.get_state() in (vlc.State.Ended, vlc.State.Error))
        player.stop()
        entry.get_stats(stats := vlc.MediaStats())
        assert stats.played_abuffers > 0, entry.get_mrl()
        player.release()
    instance.release()


def test_a_tag_with_a_line_break_adds_no_line(awkward, tmp_path):
    write_playlist(path := tmp_path / "x.m3u8", awkward.songs())
    assert len(path.read_bytes().splitlines()) == 1 + 2 * len(AWKWARD)


def test_an_export_never_replaces_a_song_and_a_failed_one_leaves_the_old_file(two_kinds, tmp_path, monkeypatch):
    songs = two_kinds.songs()
    with pytest.raises(PlaylistgenError, match="must end in"):
        write_playlist(songs[0].path, songs)
    (path := tmp_path / "out" / "x.m3u8").parent.mkdir()
    path.write_text("old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*x\.m3u8"):
        write_playlist(path, songs)
    assert (path.read_text(), os.listdir(path.parent)) == ("old", ["x.m3u8"])


@pytest.fixture(scope="module")
def albums(tmp_path_factory):
    root = tmp_path_factory.mktemp("albums")
    for number, name in enumerate(["Björk/Début/01 Café’s.flac", "A/One/01 Intro.flac", "B/Two/01 Intro.flac"]):
        music.write(root / "music" / name, music.tone(300 + 50 * number, 0.3), title=str(number))
    with Library(root / "data") as library:
        library.scan([root / "music"], jobs=1)
        yield library


PLAIN = "Björk/Début/01 Café’s.flac\nB/Two/01 Intro.flac\n"
ESCAPED = "Bj%C3%B6rk/D%C3%A9but/01%20Caf%C3%A9%E2%80%99s.flac\nB/Two/01%20Intro.flac\n"


def prefixed(prefix, text):
    return "".join(prefix.format(n=n) + line for n, line in enumerate(text.splitlines(True), 1))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAIN, "utf-8"),
        (PLAIN, "utf-8-sig"),
        (PLAIN, "utf-16"),
        (PLAIN, "cp1252"),
        (PLAIN.replace("\n", "\r"), "utf-8"),
        ("#extm3u\r\n\r\n" + prefixed("#EXTINF:-1,x\r\n  ", PLAIN).replace("\n", " \r\n\r\n"), "cp1252"),
        (PLAIN.upper(), "utf-8"),
        (PLAIN.replace("ö", "o\u0308").replace("é", "e\u0301"), "utf-8"),
        (prefixed("../music/", PLAIN).replace("/", "\\"), "utf-8"),
        (prefixed("D:/My Music/", PLAIN).replace("/", "\\"), "cp1252"),
        (prefixed("//nas/share/", PLAIN).replace("/", "\\"), "utf-8"),
        (prefixed("/Users/someone/Music/", PLAIN), "utf-8"),
        (prefixed("file:///C:/Music/", ESCAPED), "ascii"),
        (prefixed("FILE://localhost/home/x/", ESCAPED), "ascii"),
        ("[Playlist]\n" + prefixed("FILE{n} = ", PLAIN), "cp1252"),
        ("".join(reversed(prefixed("file{n}=", PLAIN).splitlines(True))), "utf-8-sig"),
        (
            '<?xml version="1.0" encoding="windows-1252"?><playlist><trackList>'
            + prefixed("<track><location>", PLAIN).replace("\n", "</location></track>")
            + "</trackList></playlist>",
            "cp1252",
        ),
        (
            '<?wpl version="1.0"?>\r\n<smil><head><title>A &amp; B</title></head><body><seq>'
            + prefixed('<media src="..\\', PLAIN).replace("/", "\\").replace("\n", '" tid="{1}"/>\r\n')
            + "</seq></body></smil>",
            "utf-8-sig",
        ),
        (
            '<ASX Version="3.0"><TITLE>R&B</title>'
            + prefixed("<Entry><REF HREF = 'D:/", PLAIN).replace("\n", "'/><ref href='mms://a.invalid'/></ENTRY>")
            + "</asx>",
            "cp1252",
        ),
    ],
)
def test_files_as_other_players_save_them(albums, text, encoding):
    (path := albums.folders()[0] / "Saved.M3U").write_bytes(text.encode(encoding))
    found = resolve(albums, path)
    assert ([song.title for song in albums.songs_by_id(found.song_ids)], found.unresolved) == (["0", "2"], [])


def test_what_cannot_be_resolved_is_listed(albums, tmp_path):
    (path := tmp_path / "x.m3u").write_text("https://example.invalid/A/One/01 Intro.flac\n01 Intro.flac\n#1 gone.aiff")
    found = resolve(albums, path)
    assert found.song_ids == []
    assert [cause for _, cause in found.unresolved] == [
        "it is a remote address, and those are never opened",
        "it could be any of 2 songs",
        "no such file is in the library",
    ]


def test_a_file_outside_the_library_is_added(empty, scanned, tmp_path):
    shutil.copy(scanned / "music" / "calm" / "calm 1.flac", tmp_path)
    (path := tmp_path / "x.m3u").write_text("calm 1.flac")
    assert [song.title for song in empty.songs_by_id(resolve(empty, path).song_ids)] == ["calm 1"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"fLaC\0\0\0", "not a text file"),
        (b"<html></html>", "not an XSPF"),
        (b"<playlist><trackList>", "XML is damaged"),
        (b'<!DOCTYPE p [<!ENTITY a "b">]><playlist/>', "entities"),
        (b'<playlist xml:base="file:///m/"><trackList><track><location>file://[m]/a</location>', "damaged"),
        (b"<playlist>" * 100, "nested"),
        (b'<?wpl version="1.0"?><smil><body><seq><media src="a.mp3"/>', "cut short"),
        (b"<?wpl?><smil><body><seq><smartPlaylist/></seq></body></smil>", "auto playlist"),
        (b"a\n" * (playlist_reading.MOST_ENTRIES + 1), "more than 200,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(empty, tmp_path, content, cause):
    (path := tmp_path / "x.m3u").write_bytes(content)
    with pytest.raises(PlaylistgenError, match=cause):
        resolve(empty, path)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_pls_file_with_any_line_ends(two_kinds, tmp_path, line_end):
    songs = two_kinds.songs()[:2]
    lines = ["[playlist]", *(f"File{number}={song.path}" for number, song in enumerate(songs, 1))]
    (path := tmp_path / "list.pls").write_bytes(line_end.join(lines).encode())
    assert resolve(two_kinds, path).song_ids == [song.id for song in songs]
