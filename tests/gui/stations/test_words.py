"""Words for the sound, and the model's notice, through the window."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from playlistgen.app.library.corrections import correct_tags


def pills(chips):
    return [
        button.accessibleName() or button.text() for button in chips.findChildren(QAbstractButton) if button.isVisible()
    ]


def test_the_library_shows_what_it_understood_and_a_chip_can_be_removed(app):
    view = app.go("Library")
    view.search.setText("never heard 1961 <b>xyzzy</b>")
    app.until(lambda: "Remove “1961”" in pills(view.chips))
    assert "“xyzzy”" in view.chips.remark.text()
    assert {song.year for song in app.library.songs_by_id(view.table.ids)} == {1961}
    app.click("Remove “1961”")
    app.until(lambda: len(view.table.ids) == len(app.library.songs()))
    assert "1961" not in view.search.text()


def test_a_slip_offers_the_name(app):
    correct_tags(app.library, [app.library.find_song("calm 1").id], {"composer": "Frédéric Chopin"})
    view = app.go("Library")
    view.search.setText("chopn")
    app.click("Chopin?")
    app.until(lambda: app.titles(view.table) == ["calm 1"])


def test_a_new_station_starts_from_words_and_takes_a_wish_while_it_plays(app):
    app.go("New station")
    dialog = app.dialog()
    QTest.keyClicks(dialog.search, "xyzzy\r")
    app.until(
        lambda: "Try a style" in dialog.search.chips.remark.text() or "“xyzzy”" in dialog.search.chips.remark.text()
    )
    dialog.search.setText("drums")
    app.click("Start station", dialog)
    assert app.until(lambda: app.playing).startswith("drums")
    assert app.hub.state.source == "Drums"
    bar = app.view.steering
    app.until(bar.words.isVisible)
    QTest.keyClicks(bar.words, "1962\r")
    app.until(lambda: app.hub.state.lineup.wishes == ("1962",))
    assert app.hub.state.lineup.later[0].song.year == 1962
    app.click("Remove “1962”", bar.wishes)
    app.until(lambda: not app.hub.state.lineup.wishes)


def test_the_sidebar_says_when_the_model_is_missing(app, tmp_path):
    notice = app.window.model_notice
    app.library.set_preference("model folder", str(tmp_path))
    app.hub.scanner.scan()
    app.until(notice.isVisible)
    assert "there is no model.onnx" in notice.problem
    app.click("How to mend it")
    app.click("Use the built-in model", app.dialog())
    app.until(notice.isHidden)
