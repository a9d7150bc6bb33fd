"""A device, through the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playlistgen.app.devices.device import all_devices


def test_a_device_takes_dropped_songs_and_syncs_when_it_appears(app, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    app.go("New device")
    app.dialog().use_folder(str(stick))
    app.click("Add device")
    view = app.until(lambda: hasattr(app.view, "contents") and app.view)
    view.contents.setFocus()
    view.contents.setCurrentItem(view.contents.topLevelItem(0))
    QTest.keyClick(view.contents, Qt.Key.Key_Space)
    app.until(lambda: not all_devices(app.library)[0].mixes)
    sidebar = app.window.sidebar
    app.drop(
        sidebar.viewport(), sidebar.visualItemRect(sidebar.currentItem()).center(), app.library.song_ids("calm")[:2]
    )
    app.until(lambda: len(view.table.ids) == 2)
    app.click("Sync")
    app.until(lambda: "2 songs copied" in view.status.text() and "safe to unplug" in app.toast)
    assert len(list(stick.rglob("*.m4a"))) == 2
    app.click("Sync by itself")
    stick.rename(tmp_path / "away")
    app.hub.syncer.look()
    app.until(lambda: "not here" in view.status.text() and all_devices(app.library)[0].automatic)
    (tmp_path / "away").rename(stick)
    app.until(lambda: "2 already there" in view.status.text())
