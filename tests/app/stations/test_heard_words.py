"""Words for how songs sound: in exact searches, and in reasons and names."""

import pytest

from playlistgen import SongMap, Station
from playlistgen.domain import InputError, Tags, in_plain_words

from support.planted import kind

HEARD = (["mood:calm", "sounds:jazz"], ["mood:energetic", "sounds:hip-hop", "voice:male"], ["voice:female"])


@pytest.fixture
def library(plant):
    library = plant(3, 30, [Tags("The Voice: Live" if n == 2 else f"Song {n:02}", 200) for n in range(90)])
    with library.batch():
        for song in library.songs():
            library.store.songs.set_heard(song.id, HEARD[kind(song, 3)], 20 + 30 * kind(song, 3))
    return library


@pytest.mark.parametrize(
    ("search", "kinds"),
    [
        ("Mood:CALM", {0}),
        ("sounds: jazz mood:mellow", {0}),
        ("sounds:hiphop", {1}),
        ('sounds:"hip hop"', {1}),
        ("voice:male", {1}),
        ("-voice:female", {0, 1}),
        ("energy:70-100", {2}),
        ("mood:sad", set()),
    ],
)
def test_searching_by_sound(library, search, kinds):
    found = library.songs(search)
    assert ({kind(song, 3) for song in found}, len(found)) == (kinds, 30 * len(kinds))


def test_an_unknown_word_gets_the_list_unless_it_is_part_of_a_title(library):
    with pytest.raises(InputError, match="calm, energetic, happy, sad"):
        library.songs("mood:jazz")
    assert [song.id for song in library.songs("the voice: live")] == [3]


def test_words_limit_a_station(library):
    station = Station.create(library, "Limited", [library.song(1)])
    station.configure(search="voice:male")
    assert {kind(song, 3) for song in station.upcoming(10)} == {1}


def test_reasons_and_regions_use_a_listeners_words(library):
    ((_, reason),) = Station.create(library, "Calm", [library.song(1)]).outlook(1).picks
    assert reason == "Mellow jazz, like “Song 00”"
    assert {"Mellow jazz", "Energetic hip-hop", "A woman’s voice"} <= set(SongMap(library).regions().values())
    assert in_plain_words({"feel:acoustic", "mood:calm", "voice:male"}) == "Mellow and acoustic"


def test_a_pick_that_only_a_limit_brings_is_not_called_alike(library):
    station = Station.create(library, "Limited", [library.song(1)])
    station.configure(search="voice:male")
    assert station.outlook(1).picks[0][1].startswith("Not much like")
