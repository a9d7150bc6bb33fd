import logging
import os
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from playlistgen import Station
from playlistgen.gui.hub import covers, scanner
from playlistgen.gui.settings.library import LibraryPage
from playlistgen.gui.shell.launch import _open_library, report_errors

from support.music import calm, write


def test_new_files_appear_by_themselves_and_offline_ones_can_be_removed(launch, empty, tmp_path, monkeypatch):
    monkeypatch.setattr(scanner, "SHORTEST_WAIT_SECONDS", 0.1)
    monkeypatch.setattr(scanner, "_WAIT_PER_SECOND_OF_WORK", 0)
    (tmp_path / "music").mkdir()
    empty.scan([tmp_path / "music"])
    app = launch(empty.data_folder)
    app.hub.scanner.keep_watch()
    app.until(lambda: not app.hub.scanner.busy)
    os.utime(path := write(tmp_path / "music/new.flac", calm(0)), (1e9, 1e9))
    app.until(lambda: [song.status for song in empty.songs()] == ["ready"])
    path.unlink()
    app.go("Problems (1)")
    app.click("Forget offline songs…")
    app.click("Forget", app.dialog())
    app.until(empty.is_empty)


def test_a_failure_is_remembered_until_a_retry(launch, empty, tmp_path):
    path = write(tmp_path / "music/a.flac", calm(0))
    sound, times = path.read_bytes(), (1e9, 1e9)
    path.write_bytes(bytes(len(sound)))
    os.utime(path, times)
    empty.scan([path.parent], jobs=1)
    path.write_bytes(sound)
    os.utime(path, times)
    assert empty.scan().failed == 1
    app = launch(empty.data_folder)
    view = app.go("Problems (1)")
    assert app.until(lambda: view.list.rows)[0].detail.startswith("Not a music file")
    app.click("Try all again")
    app.until(lambda: empty.songs()[0].status == "ready")


def test_a_damaged_library_offers_its_backup(qapp, data_folder):
    (data_folder / "library.sqlite").write_bytes(b"rubbish" * 99)
    said, timer = [], QTimer(interval=10)

    def agree():
        if box := QApplication.activeModalWidget():
            said.append(box.text())
            next(button for button in box.buttons() if button.text() != "Quit").click()

    timer.timeout.connect(agree)
    timer.start()
    with _open_library(data_folder) as library:
        timer.stop()
        assert len(library.songs()) == 20
    assert "There is a backup from" in said[0]
    assert "damaged library is kept in" in said[1]


def test_an_unexpected_error_goes_to_the_log_and_a_plain_dialog(app, monkeypatch):
    logger = logging.getLogger("playlistgen")
    for target, name, value in (
        (logger, "handlers", []),
        (logger, "propagate", False),
        (sys, "excepthook", sys.excepthook),
    ):
        monkeypatch.setattr(target, name, value)
    report_errors(app.window)
    app.hub.edit(lambda: 1 / 0)
    assert app.dialog().text().startswith("Something went wrong")
    assert "ZeroDivisionError" in (app.library.data_folder / "playlistgen.log").read_text()
    logger.handlers[0].close()


def test_export_and_restore_in_the_settings(app, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "mine.json"), ""))
    station = Station.create(app.library, "Kept")
    app.keys("Ctrl+,")
    page = app.dialog().pages.widget(0)
    app.click("Export…")
    (chooser := app.dialog()).fileSelected.emit(str(tmp_path / "mine"))
    chooser.close()
    app.until(lambda: page.outcome.text().startswith("Saved"))
    station.delete()
    app.click("Restore…")
    app.until(lambda: page.outcome.text() == "Restored. 20 songs found.")
    assert Station.open(app.library, "Kept")


def test_the_cache_of_covers_is_bounded(launch, data_folder, monkeypatch):
    monkeypatch.setattr(covers, "CACHE_BYTES", 600_000)
    app = launch(data_folder)
    assert sum(4 * app.hub.covers.pixmap(song, 100).width() ** 2 for song in app.library.songs()) > 1_800_000
    assert sum(4 * pixmap.width() ** 2 for pixmap in app.hub.covers._cache.values()) <= 600_000


def test_removing_a_folder_ends_its_scan_without_a_report(launch, empty, scanned):
    app = launch(empty.data_folder)
    reports = []
    app.hub.scanner.reported.connect(reports.append)
    app.hub.scanner.scan([scanned / "music"])
    app.hub.scanner.pause(True)
    app.until(empty.songs)
    app.keys("Ctrl+,")
    app.click("Remove…", app.dialog())
    app.click("Remove", app.dialog())
    app.until(empty.is_empty)
    app.hub.scanner.pause(False)
    app.until(lambda: not app.hub.scanner.busy)
    assert (reports, empty.folders()) == ([], [])
    assert app.toast in ("", "My mix has nothing left to play.")  # the welcome page may have started it


def test_a_moved_folder_is_explained_until_its_new_place_is_added(launch, empty, tmp_path):
    for number in range(2):
        write(tmp_path / f"drive/{number}.flac", calm(number))
    empty.scan([tmp_path / "drive"], jobs=1)
    moved = (tmp_path / "drive").rename(tmp_path / "new place")
    app = launch(empty.data_folder)
    app.hub.scanner.scan()
    app.until(lambda: "drive: not there, with 2 songs. Plug in its drive, or add its new place." in app.toast)
    view = app.go("My mix")
    app.until(lambda: view.preview.advice.startswith("Your songs are offline."))
    app.click(view.play)
    app.until(lambda: app.toast.startswith("Your songs are offline."))

    assert empty.scan([moved], jobs=1).moved == 2
    assert empty.scan(jobs=1).problems == []
    app.keys("Ctrl+,")
    folders = app.dialog().findChild(LibraryPage).folders
    app.until(lambda: folders.item(0).text().endswith("drive (empty or not there)"))
    assert folders.item(1).text().endswith("new place")
    app.click("Remove…", app.dialog())
    assert "It holds no songs" in app.dialog().text()
    app.click("Remove", app.dialog())
    app.until(lambda: empty.folders() == [moved])
    assert len(empty.songs()) == 2
