"""The day's mixes, what else Home shows, and the picture of a period."""

import json
from collections import Counter

import pytest

from playlistgen import Station
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.library.browsing import list_groups, similar_groups
from playlistgen.app.library.credits import artists_in
from playlistgen.app.library.history import summary_of
from playlistgen.app.mixes.fondness import fondness_of
from playlistgen.app.mixes.home import home_albums
from playlistgen.app.mixes.renewing import todays_mixes
from playlistgen.app.mixes.stored import set_hidden
from playlistgen.app.stations.guests import set_guests
from playlistgen.cli import main
from playlistgen.domain import Tags

from support.music import calm, write

DAY, NOON = 86_400, 1_700_049_600


@pytest.fixture
def library(plant):
    """Five kinds. A band plays one, and has one album."""
    library = plant(5, 120, [Tags(f"Song {n}", 200, f"Band {n % 100}", f"Album {n % 100}") for n in range(600)])
    go_to(library, 0)
    return library


def go_to(library, day):
    library.clock = lambda: NOON + day * DAY


def hear(library, song_ids, label="played"):
    with library.batch():
        for song in library.songs_by_id(song_ids):
            Station.my_mix(library).record(song, label)


def daily(library):
    return {mix.name: mix.song_ids for mix in todays_mixes(library) if mix.kind == "daily"}


def main_kind(song_ids):
    ((kind, count),) = Counter((id_ - 1) % 5 for id_ in song_ids).most_common(1)
    assert count >= 0.9 * len(song_ids)
    return kind


def test_without_history_the_mixes_are_the_sides_of_the_collection(library):
    assert {mix.kind for mix in todays_mixes(library)} == {"daily"}
    assert {main_kind(song_ids) for song_ids in daily(library).values()} == set(range(5))


def test_each_taste_has_a_mix_that_keeps_its_name_and_changes_overnight(library):
    liked = [id_ for id_ in range(1, 151) if (id_ - 1) % 5 < 3]
    hear(library, liked)
    hear(library, range(4, 50, 5), "skipped")
    before = daily(library)
    hear(library, range(5, 100, 5), "skipped")
    assert daily(library) == before
    for day in (1, 2, 3):
        go_to(library, day)
        mixes = daily(library)
        songs = [id_ for own in mixes.values() for id_ in own]
        assert mixes.keys() == before.keys()
        assert len(songs) == len(set(songs))
        assert {main_kind(own) for own in mixes.values()} == {0, 1, 2}
        for name, own in mixes.items():
            assert len(own) >= 15
            assert 0 < len(set(own) & set(liked)) < len(own)
            assert len(set(own) - set(before[name])) >= len(own) / 3
            assert max(Counter((id_ - 1) % 100 for id_ in own).values()) <= 6
        before = mixes


def test_the_other_mixes_appear_when_there_is_enough_for_them(library):
    for _ in range(3):
        hear(library, range(1, 16))
    go_to(library, 100)
    for _ in range(2):
        hear(library, range(21, 36))
    mixes = {mix.kind: set(mix.song_ids) for mix in todays_mixes(library)}
    assert (mixes["rediscover"], mixes["repeat"]) == (set(range(1, 16)), set(range(21, 36)))
    assert mixes["unheard"].isdisjoint([*range(1, 16), *range(21, 36)])
    assert [album.title for album in home_albums(library).played[:2]] == ["Album 34", "Album 33"]


def test_bans_hold_at_once_and_a_hidden_mix_stays_hidden(library):
    (name, song_ids), (hidden, _), *_ = daily(library).items()
    library.rest(library.song(song_ids[0]), for_ever=True)
    set_hidden(library, hidden, True)
    assert daily(library)[name] == song_ids[1:]
    go_to(library, 1)
    assert hidden not in daily(library)
    set_hidden(library, None, False)
    assert hidden in daily(library)
    assert all(song_ids[0] not in own for own in daily(library).values())


def test_names_outlast_a_day_on_which_most_songs_are_away(library):
    names = daily(library).keys()
    library.store.steering.set_rests(dict.fromkeys(range(60, 601), NOON + 1.5 * DAY))
    go_to(library, 1)
    assert len(daily(library)) == 1
    go_to(library, 2)
    assert len(daily(library).keys() & names) >= len(names) - 1


@pytest.mark.parametrize("songs", [0, 1, 14, 20])
def test_tiny_libraries(plant, empty, songs):
    assert len(todays_mixes(plant(1, songs) if songs else empty)) == (songs >= 14)


def test_the_command_line_lists_and_exports_them(two_kinds, capsys):
    start = ["--library", str(two_kinds.data_folder)]
    main([*start, "mixes", "--json"])
    mix = json.loads(capsys.readouterr().out)[0]
    main([*start, "playlist", "--from", mix["name"].upper()])
    assert mix["kind"] == "daily"
    assert capsys.readouterr().out.splitlines()[2::2] == [song["path"] for song in mix["songs"]]


def test_the_picture_of_a_period(library):
    hear(library, [1, 101, 1, 2])
    go_to(library, 40)
    station = Station.my_mix(library)
    for label in ("skipped", "played", "played"):
        station.record(station.upcoming(1)[0], label)
    first = summary_of(library, 0, NOON + DAY)
    assert [(song.id, plays) for song, plays in first.songs] == [(1, 2), (2, 1), (101, 1)]
    assert [(song.artist, plays) for song, plays in first.artists] == [("Band 0", 3), ("Band 1", 1)]
    assert (max(first.plays_by_hour), first.seconds, first.picks_by_month) == (4, 800, [])
    assert summary_of(library, NOON + DAY, 2e9).picks_by_month == [("2023-12", 1, 3)]


@pytest.mark.parametrize(
    ("credit", "names"),
    [
        ("Ella Fitzgerald & Louis Armstrong", ["Ella Fitzgerald", "Louis Armstrong"]),
        ("Earth, Wind & Fire", ["Earth, Wind & Fire"]),
        ("Daft Punk (feat. Pharrell)", ["Daft Punk", "Pharrell"]),
        ("A; B FT. C", ["A", "B", "C"]),
    ],
)
def test_joint_credits(credit, names):
    assert artists_in(credit, {"louis armstrong"}) == names


def test_a_guest_is_listed_and_similar_artists_sound_alike(plant):
    tags = [Tags(f"Song {n}", 200, f"Band {n % 6}" + " feat. Guest" * (n == 0), f"Album {n % 6}") for n in range(60)]
    library = plant(3, 20, tags)
    artists = {group.title: group.song_ids for group in list_groups(library, "artists")}
    assert (artists["Guest"], len(artists["Band 0"])) == ([1], 10)
    assert similar_groups(library, "artists", artists["Band 1"], 3)[0].title == "Band 4"


def test_guests_leave_the_mixes_alone_and_a_single_skip_is_forgiven(library):
    hear(library, [1, 2, 2], "skipped")
    hear(library, [3, 3, 3])
    set_guests(library, True)
    hear(library, [4, 4, 4])
    hear(library, [5, 5, 5], "skipped")
    fond = fondness_of(library, library.catalog())
    assert fond.unwanted[:5].tolist() == [True, True, False, False, False]
    assert fond.loved[:5].tolist() == (fond.warmth[:5] > 0).tolist() == [False, False, True, False, False]
    go_to(library, 31)
    assert fondness_of(library, library.catalog()).unwanted[:5].tolist() == [False, True, False, False, False]


def test_two_artists_albums_of_one_title_are_counted_apart(empty, tmp_path, quick_scans):
    for number, artist in enumerate(("Oda", "Pim")):
        write(tmp_path / "music" / artist / "1.flac", calm(number), title=artist, artist=artist, album="Greatest Hits")
    empty.scan([tmp_path / "music"])
    hear(empty, empty.song_ids())
    assert [plays for _, plays in summary_of(empty, 0, 1e10).albums] == [1, 1]


def test_mixes_come_as_soon_as_a_small_library_has_songs_enough(plant):
    library = plant(2, 12, [Tags(f"Song {n}", 200, genre=("In", "Late")[n % 2]) for n in range(24)])
    library.keep_out(KeptOut(genres=("Late",)))
    assert todays_mixes(library) == []
    library.keep_out(KeptOut())
    assert daily(library)
