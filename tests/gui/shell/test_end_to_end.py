from PySide6.QtCore import QPoint

from playlistgen import Station
from playlistgen.domain import Status

from support.speakers import Recording


def test_first_run_skip_one_kind_restart(speakers, launch, scanned, tmp_path):
    app = launch(tmp_path / "new")
    assert type(app.view).__name__ == "Welcome"
    with Recording() as recording:
        app.drop(app.window, QPoint(600, 300), paths=[scanned / "music"])
        app.until(lambda: app.hub.state.playing)
        app.hear()
        app.until(lambda: app.hub.jukebox.position > 0.6)
    assert recording.seconds_of_sound > 0.2
    app.click("Pause")
    app.until(lambda: app.library.counts()[Status.READY] == 20 and not app.hub.scanner.busy, 90)

    table = app.go("Library").table
    app.until(lambda: len(table.ids) == 20)
    app.row_menu(table, app.titles(table).index("drums 0"), "Play more like this")
    app.until(lambda: app.playing == "drums 0" and app.hub.state.source == "Like drums 0")
    station = Station.open(app.library, "Like drums 0")

    def kinds_up_next():
        return {row.song.genre for row in app.view.up_next.rows[:3]}

    app.until(lambda: kinds_up_next() == {"drums"})
    while len([listen for listen in station.history() if listen.label == "played"]) < 2:
        app.hear()
        song = app.hub.state.song
        if song.genre == "drums":
            app.click("Skip")
        app.until(lambda song=song: app.hub.state.song.id != song.id)
    app.click("Pause")
    app.settle()
    app.until(lambda: kinds_up_next() == {"calm"})
    assert " like “" in app.view.up_next.rows[0].detail

    def taught():
        return [(row.song.title, row.badge) for row in app.view.history.rows if row.badge != "Not counted"]

    labelled = [listen for listen in station.history() if listen.label]
    app.until(lambda: len(taught()) == len(labelled))
    before, playing = taught(), app.playing
    assert {(title.split()[0], badge) for title, badge in before} == {("drums", "Skipped"), ("calm", "Played")}

    app = launch(tmp_path / "new")
    app.go("Now playing")
    app.until(lambda: taught() == before and kinds_up_next() == {"calm"})
    assert (app.hub.state.source, app.playing, app.hub.state.playing) == ("Like drums 0", playing, False)
    app.click("Play")
    app.hear()
