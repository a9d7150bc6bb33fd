"""Steering and guests, on Now playing."""

import pytest

from playlistgen import Station


@pytest.fixture
def view(app):
    library = app.library
    for song in library.songs():
        library.store.songs.set_heard(song.id, [], 80 if song.genre == "drums" else 20)
    app.hub.jukebox.play_station(Station.create(library, "Calm", [library.find_song("calm 0")]))
    app.hear()
    app.keys("Space")
    return app.go("Now playing")


def coming(app):
    return [entry.song.genre for entry in app.hub.state.lineup.later[:2]]


def test_a_click_steers_and_another_takes_it_back(app, view):
    bar = view.steering
    app.until(bar.words.isVisible)
    app.button_menu("More ways to steer", "Something different")
    app.until(lambda: coming(app) == ["drums"] * 2 and "different" in bar.aim.text())
    app.click("Take back")
    app.until(lambda: coming(app) == ["calm"] * 2)
    app.until(lambda: not any(each.isChecked() for each in bar.buttons.values()))


def test_with_guests_a_skip_is_not_counted_and_history_says_why(app, view):
    app.until(view.steering.isVisible)
    app.button_menu("More ways to steer", "Guests are listening: learn nothing")
    app.until(lambda: "nothing is learned" in view.steering.aim.text())
    app.keys("Ctrl+Right")
    app.until(lambda: any(row.detail.startswith("Guests") for row in view.history.rows))


def test_a_search_that_lets_nothing_through_can_be_widened(app, view):
    Station.open(app.library, "Calm").configure(search="year:-1900")
    app.until(view.steering.widen.isVisible)
    app.click("Widen it")
    app.until(lambda: coming(app) == ["calm"] * 2)


def test_play_on_the_page_of_the_playing_station_keeps_its_song(app, view):
    song = app.hub.state.song
    app.click(app.go("Calm").play)
    app.until(lambda: app.hub.state.playing)
    app.settle()
    assert app.hub.state.song.id == song.id
