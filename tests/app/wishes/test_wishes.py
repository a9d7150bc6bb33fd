"""Asking in words: what is understood, what is found, and where a wish goes."""

import random
import re
from itertools import combinations

import numpy as np
import pytest

from playlistgen import Shelves, Station
from playlistgen.app.map.names import TRAITS
from playlistgen.app.playlists.generate import Length, playlist_from_station, playlist_from_words, shaped_playlist
from playlistgen.app.playlists.recipes import CURVES, Shape, SongSource
from playlistgen.app.stations.course import Steer
from playlistgen.app.stations.starting import station_from_words
from playlistgen.app.stations.steering import drop_wish, wish_for_this_sitting
from playlistgen.app.wishes.answer import ask, look_for
from playlistgen.app.wishes.vocabulary import vocabulary
from playlistgen.app.wishes.wish import Meaning, understand
from playlistgen.domain import InputError, PlaylistgenError, Tags, in_plain_words
from playlistgen.domain.heard import HEARD_WORDS
from playlistgen.evaluation.libraries import library_from_vectors
from playlistgen.gui.songs.wishing import EXAMPLES

from support import planted

JAZZ, METAL, AMBIENT, SOUL = range(4)
SOUNDS = (
    {"jazz": 4, "mellow": 2},
    {"metal": 4, "heavy metal": 4, "hard rock": 3, "party": 2, "mellow": -3, "beautiful": -3},
    {"ambient": 4, "instrumental": 4, "beautiful": 3, "mellow": 3, "party": -3},
    {"soul": 4, "female vocalists": 4, "instrumental": -3},
)


def tags_of(number):
    artist = "Frédéric Chopin" if number == 2 else f"Band {number % 20}"
    genre = "Zydeco" if number % 4 == SOUL and number < 40 else ""
    return Tags(
        "Dark Star" if number == 1 else f"Song {number}", 240, artist=artist, genre=genre, year=1960 + number // 3
    )


@pytest.fixture
def library():
    with library_from_vectors(*planted.sounding(SOUNDS, 30), list(map(tags_of, range(120)))) as library:
        yield library


def kinds(song_ids):
    return {(getattr(song, "id", song) - 1) % 4 for song in song_ids}


def chips(library, text):
    return [(chip.meaning.name, chip.label) for chip in understand(library, text).chips]


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("Some JAZZY music, please", {JAZZ}),
        ("angry", {METAL}),
        ("help me fall asleep", {AMBIENT}),
        ("a woman’s voice", {SOUL}),
        ("calm, no jazz", {AMBIENT}),
        ("jazz or metal", {JAZZ, METAL}),
        ("like Chopin", {AMBIENT}),
        ("heavy metal xyzzy", {METAL}),
        ("ambiant", {AMBIENT}),
    ],
)
def test_a_wish_ranks_by_sound(library, words, wanted):
    assert kinds(look_for(library, words).song_ids[: 20 * len(wanted)]) == wanted


def test_limits_hold_and_a_length_is_read(library):
    found = look_for(library, "40 minutes of 70s jazz")
    assert found.wish.minutes == 40
    assert {song.year // 10 for song in library.songs_by_id(found.song_ids)} == {197}
    assert kinds(found.song_ids[:5]) == {JAZZ}
    assert sum(song.duration for song in playlist_from_words(library, "40 minutes of jazz", None)) == 2400


def test_history_limits(library):
    Station.my_mix(library).record(library.song(1), "played")
    library.opinions.rate([5], 5)
    assert look_for(library, "my favourites").song_ids == [5]
    assert set(look_for(library, "never heard").song_ids) == set(range(2, 121))


def test_the_listeners_own_words_find_untagged_songs(library):
    Shelves(library).put(library.songs_by_id([2, 6, 10]), "Leg day")
    assert kinds(look_for(library, "zydeco").song_ids[:25]) == {SOUL}
    assert kinds(look_for(library, "leg day").song_ids[:20]) == {METAL}


def test_a_word_means_its_sound_before_a_title_and_offers_the_title(library):
    wish = understand(library, "dark")
    ((chip), (offer,)) = wish.chips[0], wish.chips[0].offers
    assert chip.meaning is Meaning.SOUND
    assert look_for(library, wish.with_text(chip, offer.text)).song_ids == [2]


def test_what_is_not_understood_is_named_and_near_words_are_offered(library):
    assert "“xyzzy”" in ask(library, "jazz xyzzy").remark
    with pytest.raises(InputError, match="Did you mean Chopin"):
        ask(library, "chopn")
    with pytest.raises(InputError, match="Say what"):
        station_from_words(library, " ")
    assert len(Station.all(library)) == 1
    assert chips(library, "jazz without the xyzzy vocals")[-1] == ("SOUND", "without vocals")


def test_when_nothing_fits_the_nearest_are_given(library):
    found = look_for(library, "metal jazz soul")
    assert len(found.song_ids) >= 10
    assert "Nothing really fits" in found.remark


@pytest.mark.parametrize("search", ["year:1961", "song 11", 'artist:"band 3" -year:1961', "(year:1960 OR year:1999)"])
def test_exact_searches_keep_their_meaning(library, search):
    assert look_for(library, search).song_ids == library.song_ids(search) != []


def test_a_station_keeps_to_its_wish_and_a_sitting_can_add_one(library):
    station = station_from_words(library, "jazz or soul")
    assert station_from_words(library, "Jazz or Soul").id == station.id
    for _ in range(25):
        (song,) = station.upcoming(1)
        assert kinds([song]) <= {JAZZ, SOUL}
        station.record(song, "played")
    wish_for_this_sitting(station, "female vocals")
    assert kinds(station.upcoming(5)) == {SOUL}
    drop_wish(station, "female vocals")
    assert station.outlook(1).wishes == ()


def test_playlists_take_a_wish(library):
    assert kinds(playlist_from_station(Station.my_mix(library), Length(10), words="metal")) == {METAL}
    for song in library.songs():
        library.store.songs.set_heard(song.id, [], song.id % 90 + 5)
    _, songs = shaped_playlist(library, Shape(CURVES["Dinner"], 30, "energy", SongSource(words="jazz")))
    assert kinds(songs) == {JAZZ}


def test_every_word_that_the_app_shows_is_accepted(library):
    heard = [*HEARD_WORDS, "feel:acoustic", "feel:danceable", "feel:atmospheric"]
    shown = {in_plain_words(words) for count in (1, 2, 3) for words in combinations(heard, count)}
    shown |= {word for _, _, *words in TRAITS for word in words}
    shown |= {*CURVES, *EXAMPLES, Steer.CALMER, Steer.LIVELIER, "something different", "more piano, no vocals"}
    shown |= {entry.name for entry in vocabulary().values() if entry.recipe}
    for text in shown - {""}:
        assert {meaning for meaning, _ in chips(library, text)} <= {"SOUND", "LIMIT"}, text


@pytest.mark.parametrize("seed", range(3))
def test_any_phrase_is_read_and_its_chips_can_be_removed(library, seed):
    chance = random.Random(seed)
    words = [" ".join(key) for key in vocabulary()]
    odd = [
        "not",
        "like",
        "or",
        ",",
        '"',
        "80s",
        "40 minutes",
        "year:1961",
        "<b>",
        "'; DROP TABLE songs;--",
        "%",
        "\0",
        "(",
        "İß",
        "٣",
    ]
    for _ in range(150):
        text = " ".join(chance.choice(chance.choice([words, odd])) for _ in range(chance.randint(1, 7)))
        try:
            found = look_for(library, text)
        except PlaylistgenError:
            assert re.search(r'[:("\0]', text)  # only an exact search can be unreadable
            continue
        wish = found.wish
        assert len(set(found.song_ids)) == len(found.song_ids)
        assert np.all(np.diff([chip.end for chip in wish.chips]) > 0)
        assert all("".join(wish.with_text(chip, "").split()) != "".join(text.split()) for chip in wish.chips)
    assert len(library.songs()) == 120


@pytest.mark.parametrize("seed", range(3))
def test_case_and_spacing_do_not_matter(library, seed):
    chance = random.Random(seed)
    names = [entry.name for entry in vocabulary().values() if entry.recipe]
    for _ in range(30):
        words = chance.sample(names, 3)
        assert look_for(library, ", ".join(words)).song_ids == look_for(library, " ,\t ".join(words).title()).song_ids
