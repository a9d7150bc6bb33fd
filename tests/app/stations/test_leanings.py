from playlistgen import Station

from support.planted import kind


def kinds(station, count):
    return [kind(song, 4) for song in station.upcoming(count)]


def test_my_mix_starts_from_the_stars_and_listening_outweighs_them(plant):
    library = plant(4, 60)
    library.opinions.rate(range(3, 60, 4), 5)
    library.opinions.rate(range(1, 20, 4), 1)
    station = Station.my_mix(library)
    assert kinds(station, 10).count(2) >= 8
    for _ in range(25):
        (song,) = station.upcoming(1)
        station.record(song, "played" if kind(song, 4) == 1 else "skipped")
    assert kinds(station, 10).count(1) >= 8
