import pytest
from PySide6.QtCore import QPoint, Qt

from playlistgen import Station


def ids(app, *titles):
    return [app.library.find_song(title).id for title in titles]


def point_of(app, path):
    tree, shelf = app.view.tree, app.hub.shelves.tree().find(path)
    return tree.visualItemRect(app.until(lambda: tree.items_by_id.get(shelf))).center()


@pytest.fixture
def view(app):
    for path, title in (("Calm/<b>Chords", "calm 0"), ("Loud", "drums 0")):
        app.hub.shelves.put(app.library.find_song(title), path)
    view = app.go("Shelves")
    view.tree.setCurrentItem(view.tree.itemAt(point_of(app, "Loud")))
    app.until(lambda: view.name.text() == "Loud")
    return view


def test_a_drop_on_free_space_makes_a_shelf_and_one_on_a_shelf_files(app):
    view, shelves = app.go("Shelves"), app.hub.shelves
    app.drop(view.tree.viewport(), QPoint(50, view.tree.height() - 20), ids(app, "calm 0", "calm 1"))
    app.answer("Calm/Piano")
    app.until(shelves.paths)
    app.drop(view.tree.viewport(), point_of(app, "Calm"), ids(app, "calm 2"))
    app.until(lambda: app.toast.startswith("1 song filed on “Calm”."))
    assert [shelves.shelf_of(app.library.find_song(f"calm {n}")) for n in (1, 2)] == ["Calm/Piano", "Calm"]
    app.keys("Ctrl+Z")
    app.until(lambda: len(shelves.songs_on("Calm")) == 2)


def test_suggestions_look_different_and_are_corrected_or_accepted(app, view):
    model = view.table.model()
    assert [model.is_in_italics(model.song_at(row)) for row in (0, 1)] == [False, True]
    sure = [model.index(row, model.columnCount() - 1).data() for row in (0, 1)]
    assert (sure, len(view.table.ids)) == (["Filed", ""], 7)  # one song is too little to state a chance
    app.click("Accept 6")
    app.until(lambda: view.size_line.text().startswith("7 filed"))
    assert model.index(7, model.columnCount() - 1).data().endswith("%")
    app.click("Accept 3")
    app.until(lambda: view.size_line.text().startswith("10 filed"))
    moved = app.library.song(view.table.ids[3])
    app.row_menu(view.table, 3, "Put on a shelf", "Calm", "<b>Chords")
    app.until(lambda: app.hub.shelves.shelf_of(moved) == "Calm/<b>Chords")


def test_a_shelf_is_played_made_a_station_and_shown_on_the_map(app, view):
    app.click("Play", view)
    assert app.until(lambda: app.playing) == "drums 0"
    app.button_menu("More for this shelf", "Start a station")
    assert [seed.title for seed in app.until(lambda: Station.all(app.library)[1:])[0].seeds] == ["drums 0"]
    app.until(lambda: app.view is not view)
    app.go("Shelves")
    app.button_menu("More for this shelf", "Show on the map")
    assert app.until(lambda: app.view.canvas.marks.matches) == set(view.table.ids)
    app.click("More like these", app.view)
    app.until(lambda: len(app.view.canvas.marks.matches) > 7)


def test_a_suggestion_is_rejected_undone_and_redone(app, view):
    song = app.library.song(view.table.ids[3])
    app.row_menu(view.table, 3, "Not this shelf")
    app.until(lambda: song.id not in view.table.ids)
    app.keys("Ctrl+Z")
    app.until(lambda: song.id in view.table.ids)
    app.button_menu("More for the shelves", "Redo")
    app.until(lambda: song.id not in view.table.ids)


def test_shelves_are_rearranged_from_their_menu_and_boldness_is_kept(app, view):
    app.button_menu("More for this shelf", "Move into", "Calm", "Calm itself")
    app.until(lambda: view.name.text() == "Calm / Loud")
    app.button_menu("More for this shelf", "Delete")
    app.until(lambda: len(app.hub.shelves.paths()) == 2)
    view.bold.click()
    app.until(lambda: app.hub.shelves.boldness == 1)


def test_part_of_a_proposal_is_renamed_and_accepted(app):
    app.go("Shelves")
    app.click("Organise the rest")
    dialog = app.dialog()
    (first, proposed), (second, _) = app.until(lambda: dialog.offers)
    assert list(dialog.table.ids) == proposed.song_ids
    first.setText(0, "Mine")
    second.setCheckState(0, Qt.CheckState.Unchecked)
    app.click("Make these shelves", dialog)
    assert app.until(app.hub.shelves.paths) == ["Mine"]
    assert len(app.hub.shelves.songs_on("Mine")) == 10


def test_a_shelf_is_exported_whole_whichever_tab_is_shown(app, view):
    app.click("Filed", view)
    app.until(lambda: len(view.table.ids) == 1)
    app.button_menu("More for this shelf", "Export", "Copy songs to a folder…")
    assert app.dialog().size_line.text().startswith("7 songs")
