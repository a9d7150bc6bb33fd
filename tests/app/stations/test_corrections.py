import numpy as np
import pytest

from playlistgen import PlaylistgenError, SongMap, Station
from playlistgen.app.catalog.kept_out import KeptOut
from playlistgen.app.stations.evenings import forget_evening
from playlistgen.app.stations.tuning import end_round, mark_songs, next_round
from playlistgen.app.undo import undo_latest
from playlistgen.domain import ChangeKind, Label, Tags

from support.planted import kind

DAY = 86_400


def tuned_for_two_kinds(library):
    """How many of the next 50 songs are of each."""
    station, asked = Station.create(library, "Tuned", [library.song(1)]), []
    assert 1 not in {kind(song, 5) for song in next_round(station).best}
    for number in range(3):
        round_ = next_round(station)
        assert (len(round_.offered), round_.first) == (6, number == 0)
        marks = {song: Label.LIKED if kind(song, 5) < 2 else Label.DISLIKED for song in round_.offered[:5]}
        mark_songs(station, marks)
        end_round(station, round_.offered)
        asked += round_.offered
    assert len(set(asked)) == 18
    assert len(next_round(station).marked) == 15
    kinds = [kind(song, 5) for song in station.upcoming(50)]
    return kinds.count(0), kinds.count(1)


def test_three_rounds_find_a_second_kind_and_ask_about_no_song_twice(plant):
    counts = np.array([tuned_for_two_kinds(plant(5, 40, noise=0.9, seed=seed)) for seed in range(4)])
    assert counts.min(axis=1).mean() > 15
    assert counts.sum(axis=1).mean() > 45


def test_later_rounds_lie_near_the_boundary_and_unmarked_songs_teach_nothing(plant):
    library = plant(5, 40, noise=0.9)
    station = Station.create(library, "Tuned", [library.song(1)])
    scores = station.picker().taste.scores
    end_round(station, next_round(station).offered)
    assert (station.picker().taste.scores == scores).all()
    offered = [song.id - 1 for song in next_round(station).offered]
    assert abs(scores[offered]).mean() < abs(scores).mean() / 2


def test_a_station_keeps_to_its_search(two_kinds):
    station = Station.create(two_kinds, "Sixties", two_kinds.songs("calm 0")[:1])
    station.configure(search="genre:DRUMS year:1962-1964")
    assert {song.title for song in station.upcoming(10)} == {"drums 2", "drums 3", "drums 4"}


def test_long_files_and_genres_stay_out_of_stations_the_map_and_the_scaling(plant):
    tags = [Tags(str(i), 1300 if i % 3 == 1 else 200, genre="Märchen" if i % 3 == 2 else "") for i in range(60)]
    library = plant(3, 20, tags)
    station, song_map = Station.create(library, "Party", [library.song(1)]), SongMap(library)

    def kinds():
        mapped = [song for cell in song_map.cells() for song in song_map.songs_in(cell)]
        return [{kind(s, 3) for s in songs} for songs in (station.upcoming(60), library.similar(mapped[0], 60), mapped)]

    assert kinds() == [{0, 2}] * 3
    library.keep_out(KeptOut(genres=("marchen",)))
    assert kinds() == [{0}] * 3
    assert library.catalog().space.scalings[0].fitted_on == 20
    scores = station.picker().taste.scores
    station.record(library.song(3), "liked")
    assert (station.picker().taste.scores == scores).all()
    library.keep_out(KeptOut(longer_than_minutes=0))
    assert kinds() == [{0, 1, 2}] * 3


def test_a_folder_is_kept_out_but_not_one_whose_name_begins_alike(two_kinds, scanned):
    two_kinds.keep_out(KeptOut((str(scanned / "music" / "calm"), str(scanned / "music" / "dr"))))
    assert {song.genre for song in Station.my_mix(two_kinds).upcoming(20)} == {"drums"}
    with pytest.raises(PlaylistgenError, match="kept out"):
        Station.create(two_kinds, "Calm", two_kinds.songs("calm")[:1])


def test_not_now_lasts_a_month_and_never_lasts(plant):
    library = plant(1, 6)
    station, (later, never) = Station.my_mix(library), library.songs()[:2]
    library.rest(later)
    library.rest(never, for_ever=True)
    for days, missing in ((29, {later, never}), (31, {never}), (9999, {never})):
        library.clock = lambda days=days: days * DAY
        assert set(library.songs()) - set(station.upcoming(6)) == missing
    assert station.history() == []


def test_an_evening_is_forgotten_on_every_station_and_can_be_brought_back(plant):
    library = plant(2, 20)
    stations, songs = [Station.my_mix(library), Station.create(library, "Other")], library.songs()
    for turn, hours in enumerate([1, 2, 20, 21, 22.5, 24]):
        library.clock = lambda hours=hours: hours * 3600
        stations[turn % 2].record(songs[turn], "skipped" if turn % 3 else "liked")
    before = [station.history() for station in stations]
    assert forget_evening(library).listens == 4
    assert [station.history() for station in stations] == [history[-1:] for history in before]
    assert forget_evening(library).listens == 2
    undo_latest(library, ChangeKind.EVENING)
    undo_latest(library, ChangeKind.EVENING)
    assert [station.history() for station in stations] == before


def test_plays_on_different_days_are_no_unattended_run(plant):
    library = plant(2, 20)
    station = Station.my_mix(library)
    for day, song in enumerate(library.songs()[:10]):
        library.clock = lambda day=day: day * DAY
        station.record(song, "played")
    assert {entry.listen.unattended for entry in station.history()} == {1}


def test_waking_a_song_wakes_its_copies_and_a_rest_can_be_undone(plant):
    library = plant(1, 6)
    library.same_song(2, 1)
    library.rest(library.song(1), for_ever=True)
    library.rest(library.songs_by_id([1, 3]))
    undo_latest(library)
    assert list(library.resting()) == [1]
    library.wake(library.song(2))
    assert (library.resting(), len(Station.my_mix(library).upcoming(6))) == ({}, 5)
