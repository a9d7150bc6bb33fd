import pytest
from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSlider, QHeaderView, QLabel, QScrollBar

from playlistgen import Library, Station
from playlistgen.gui.settings.library import LibraryPage
from playlistgen.gui.widgets import theme

from support.driver import LEFT
from support.music import calm, retag, write


def test_search_sort_and_play(app):
    app.keys("Ctrl+F")
    table = app.view.table
    QTest.keyClicks(app.view.search, '"DRUMS" year:1961-1963')
    app.until(lambda: app.titles(table) == ["drums 1", "drums 2", "drums 3"])
    header = table.horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(1) + 20, 8))
    app.until(lambda: app.titles(table) == ["drums 3", "drums 2", "drums 1"])
    app.click_row(table, 1, double=True)
    app.until(lambda: app.playing == "drums 2" and app.bar.title.text() == "drums 2")
    app.view.search.setText("year:soon")
    app.until(lambda: "takes a number" in table.advice)


def test_my_mix_plays_with_one_click_and_the_bar_works(app):
    app.until(lambda: app.hub.state.lineup.later)  # or loading the models might outlast the song
    app.click(app.view.play)
    app.hear()
    app.until(lambda: app.bar.play.accessibleName() == "Pause")
    app.keys("Space")
    app.until(lambda: app.bar.play.accessibleName() == "Play")
    QTest.mouseClick(app.bar.seek, LEFT, pos=app.bar.seek.rect().center())
    assert app.hub.jukebox.position == pytest.approx(1.5, abs=0.2)
    QTest.mouseClick(app.bar.volume, LEFT, pos=app.bar.volume.rect().center())
    assert app.hub.state.output.volume == pytest.approx(50, abs=2)
    song = app.hub.state.song
    app.click(app.bar.like)
    app.until(lambda: app.hub.state.liked)
    app.click(app.bar.dislike)
    app.until(lambda: app.playing != song.title)
    assert Station.my_mix(app.library).verdict(song) == "disliked"


def test_a_station_page_edits_history_seeds_and_settings(app):
    station = Station.create(app.library, "R&B <i>", [app.library.find_song("calm 0")])
    station.record(app.library.find_song("calm 1"), "skipped")
    view = app.go("R&B <i>")
    app.until(lambda: view.history.rows)
    app.row_button(view.history, 0, "Count as played")
    app.until(lambda: view.history.rows[0].badge == "Played")
    app.row_button(view.history, 0, "Learn nothing")
    app.until(lambda: view.history.rows[0].badge == "Not counted")

    app.click("Add songs")
    chooser = app.dialog()
    QTest.keyClicks(chooser.search, "title:drums year:1964")
    app.until(lambda: len(chooser.table.ids) == 1)
    app.click("Add", chooser)
    app.until(lambda: len(view.seeds.rows) == 2)
    app.row_button(view.seeds, 0, "Remove")
    app.until(lambda: app.titles(view.seeds) == ["drums 4"] and "".join(app.titles(view.preview)).startswith("drums"))

    QTest.keyClick(view.controls.adventure, Qt.Key.Key_End)
    QTest.keyClick(view.controls.learning, Qt.Key.Key_End)
    app.until(lambda: (station.options.adventure, station.options.learning) == (1, "paused"))
    app.button_menu("More for this station", "Rename…")
    app.answer("my mix")
    app.until(lambda: "already a station" in app.toast)
    app.button_menu("More for this station", "Delete…")
    app.click("Delete", app.dialog())
    app.until(lambda: app.view is not view and not station.exists)


def test_similar_songs(app):
    table = app.go("Library").table
    app.until(lambda: table.ids)
    app.row_menu(table, 0, "Show", "Similar songs")
    app.until(lambda: app.view.table.ids)
    assert sorted(app.titles(app.view.table)[:9]) == [f"calm {number}" for number in range(1, 10)]


def picture(colour):
    image, buffer = QImage(300, 200, QImage.Format.Format_RGB32), QBuffer()
    image.fill(QColor(colour))
    image.save(buffer, "PNG")
    return buffer.data().data()


def test_covers_problems_and_markup_in_tags(speakers, launch, tmp_path):
    markup = "<img src=x><b>Bold</b> & co"
    retag(write(tmp_path / "m/one/a.flac", calm(0), title=markup, artist=markup), art=picture("#00ff00"))
    write(tmp_path / "m/two/b.flac", calm(1))
    (tmp_path / "m/two/Folder.PNG").write_bytes(picture("#0000ff"))
    (tmp_path / "m/zero.mp3").touch()
    with Library(tmp_path / "data") as library:
        library.new_scan([tmp_path / "m"]).run(analyse=False)
    app = launch(tmp_path / "data")
    for search, colour in (("two/b", "#0000ff"), ("bold", "#00ff00")):
        song = app.library.find_song(search)
        app.until(
            lambda song=song, colour=colour: app.hub.covers.pixmap(song, 96).toImage().pixelColor(9, 9).name() == colour
        )
    app.hub.jukebox.play_now(song)
    app.go("Now playing")
    app.until(lambda: app.view.title.text() == markup)
    assert {label.textFormat() for label in app.window.findChildren(QLabel) if label.text()} == {
        Qt.TextFormat.PlainText
    }
    table = app.go("Library").table
    app.until(lambda: table.ids)
    assert "&lt;img" in table.songs.index(0, 1).data(Qt.ItemDataRole.ToolTipRole)

    view = app.go("Problems (1)")
    app.until(lambda: view.list.rows)
    assert view.list.rows[0].detail.startswith("The file is empty")
    write(tmp_path / "m/zero.mp3", calm(2))
    app.click("Try all again")
    app.until(lambda: not view.list.rows, 90)


def test_every_control_has_a_name_and_the_theme_can_change(app):
    for place in ("Library", "My mix", "Now playing"):
        app.go(place)
        for kind in (QAbstractButton, QAbstractSlider, QAbstractItemView):
            for widget in app.window.findChildren(kind):
                if (
                    widget.isVisible()
                    and not isinstance(widget, QScrollBar | QHeaderView)
                    and widget.focusPolicy() != Qt.FocusPolicy.NoFocus
                ):
                    assert widget.accessibleName() or widget.text(), widget
    app.keys("Ctrl+,")
    QTest.keyClick(app.dialog().findChild(LibraryPage).theme, Qt.Key.Key_End)
    app.until(theme.is_dark)
    assert app.window.grab().toImage().pixelColor(100, 500).lightness() < 40


def test_space_plays_and_pauses_whichever_button_has_the_focus_and_enter_presses_it(app):
    app.go("Now playing")
    app.click("Play My mix")
    app.hear()
    app.view.more_like_this.setFocus()
    app.keys("Space")
    app.until(lambda: not app.hub.state.playing)
    assert len(Station.all(app.library)) == 1
    QTest.keyClick(app.view.more_like_this, Qt.Key.Key_Return)
    app.until(lambda: len(Station.all(app.library)) == 2)
