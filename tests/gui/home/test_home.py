"""Home, History, and what was taken out of the way."""

import re

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from playlistgen import Station
from playlistgen.app.playlists.playlist import Playlist
from playlistgen.gui.shell.manual import MANUAL, PAGES


def sidebar(app):
    return [app.window.sidebar.item(row).text() for row in range(app.window.sidebar.count())]


def test_a_mix_is_opened_played_saved_and_hidden(app):
    home = app.view
    (mix, *_) = app.until(lambda: home.mixes.mixes)
    QTest.mouseClick(home.mixes.viewport(), Qt.MouseButton.LeftButton, pos=app.row_point(home.mixes, 0))
    app.until(lambda: app.view.table.ids == mix.song_ids)
    app.click("Play", app.view)
    app.until(lambda: app.hub.state.song and app.hub.state.song.id == mix.song_ids[0])
    app.button_menu("More for this mix", "Save as a playlist")
    assert app.until(lambda: Playlist.all(app.library))[0].song_ids == mix.song_ids
    app.button_menu("More for this mix", "Hide this mix")
    app.until(lambda: app.view is home and mix not in home.mixes.mixes)
    app.click("Show hidden mixes")
    app.until(lambda: mix in home.mixes.mixes)


def test_stations_started_in_passing_stay_among_the_recent_until_kept(app):
    QTest.keyClicks(app.view.words, "drums\r")
    assert app.until(lambda: app.playing).startswith("drums")
    for title in ("calm 1", "calm 2"):
        app.hub.start_station([app.library.find_song(title).id])
        app.until(lambda title=title: app.playing == title)
    app.until(lambda: "Earlier stations" in sidebar(app))
    assert "Drums" not in sidebar(app)
    assert Station.open(app.library, "Drums").history()
    app.click("Keep station")
    app.until(lambda: "Drums" in sidebar(app) and "Earlier stations" not in sidebar(app))


def test_history_corrects_any_listen_and_sums_up(app):
    Station.create(app.library, "Other").record(app.library.find_song("calm 1"), "skipped")
    view = app.go("History")
    app.until(lambda: view.timeline.rows)
    app.row_button(view.timeline, 0, "Count as played")
    app.until(lambda: view.timeline.rows[0].badge == "Played")
    Station.my_mix(app.library).record(app.library.find_song("calm 2"), "played")
    app.until(lambda: any("calm 2" in name.text() for name in view.rankings[0].names))


def test_delete_drops_a_pick_and_no_reason_is_given_twice(app):
    app.click(app.view.play)
    app.hear()
    app.keys("Space")
    app.settle()
    up_next = app.view.up_next
    first = app.until(lambda: up_next.rows)[0].song
    reasons = [row.detail for row in up_next.rows if row.detail]
    assert len(reasons) == len(set(reasons)) > 0
    app.click_row(up_next, 0)
    QTest.keyClick(up_next, Qt.Key.Key_Delete)
    app.until(lambda: up_next.rows and first not in [row.song for row in up_next.rows])


def test_a_songs_menu_is_short_and_library_leads_back_from_an_album(app):
    song = app.library.find_song("calm 1")
    app.hub.fill_song_menu(menu := QMenu(), [song.id])
    assert len([action for action in menu.actions() if not action.isSeparator()]) <= 9  # and a list adds Play
    library = app.go("Library")
    app.hub.show_album(song.id)
    app.until(lambda: app.view is not library)
    app.click("Similar albums")
    app.until(lambda: app.view.tabs.similar.albums)
    assert app.go("Library") is library


def test_the_mini_player_takes_the_windows_place(app):
    app.keys("Ctrl+Shift+M")
    mini = app.window.mini_player
    assert (mini.isVisible(), app.window.isVisible()) == (True, False)
    app.click(mini.play)
    app.until(lambda: mini.title.text() == app.playing)
    app.click("Back to the full window", mini)
    assert (mini.isVisible(), app.window.isVisible()) == (False, True)


def test_help_opens_the_manual_whose_links_all_lead_somewhere(app):
    app.keys("F1")
    manual = app.dialog()
    assert "mixes" in manual.page.toPlainText()
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([\w-]+\.md)?#([\w-]+)\)", (MANUAL / f"{page}.md").read_text("utf-8")):
            headings = re.findall(r"(?m)^#+ (.*)", (MANUAL / (target or f"{page}.md")).read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], page
