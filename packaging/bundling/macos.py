"""The disk image. PyInstaller has signed the app already if MACOS_IDENTITY names a certificate."""

import os
import platform
import shutil
from pathlib import Path

from bundling import BUNDLE, DIST, WORK, run
from playlistgen import __version__


def package() -> list[Path]:
    shutil.rmtree(folder := WORK / "image", ignore_errors=True)
    run("ditto", BUNDLE.with_suffix(".app"), folder / "playlistgen.app")
    run("codesign", "--verify", "--deep", "--strict", folder / "playlistgen.app")  # an ad hoc signature too
    (folder / "Applications").symlink_to("/Applications")
    made = DIST / f"playlistgen-{__version__}-macos-{platform.machine()}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "playlistgen", "-format", "ULMO", "-srcfolder", folder, made)
    if identity := os.environ.get("MACOS_IDENTITY"):
        run("codesign", "--timestamp", "--sign", identity, made)
        run("codesign", "--verify", "--strict", made)
        if profile := os.environ.get("MACOS_NOTARY_PROFILE"):
            run("xcrun", "notarytool", "submit", made, "--keychain-profile", profile, "--wait")
            run("xcrun", "stapler", "staple", made)  # which fails if Apple refused it
            run("spctl", "--assess", "--type", "open", "--context", "context:primary-signature", made)
    return [made]
