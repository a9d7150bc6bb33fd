"""Rules of the layout that import-linter cannot state."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path
from pkgutil import resolve_name

import playlistgen

ROOT = Path(playlistgen.__file__).parent
TREES = {path.relative_to(ROOT): ast.parse(path.read_text("utf-8")) for path in ROOT.rglob("*.py")}


def test_the_window_and_the_command_line_never_reach_for_the_store():
    outer = [(path, node) for path, tree in TREES.items() if path.parts[0] in ("gui", "cli") for node in ast.walk(tree)]
    assert outer
    assert [
        (path, node.lineno) for path, node in outer if isinstance(node, ast.Attribute) and node.attr == "store"
    ] == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []


def test_the_window_opens_without_the_slow_libraries():
    script = "import sys, playlistgen.cli, playlistgen.gui.shell.launch; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"playlistgen.app.map.song_map", "playlistgen.gui.library.library_view"} & set(loaded)
    assert not {"av", "librosa", "mediafile", "onnxruntime", "PIL", "scipy", "sklearn", "soundfile"} & set(loaded)


def test_everything_that_is_imported_late_exists():
    calls = [node for tree in TREES.values() for node in ast.walk(tree) if isinstance(node, ast.Call)]
    names = [call.args[0].value for call in calls if getattr(call.func, "id", "") == "late"]
    assert len(names) > 10
    assert all(callable(resolve_name(f"playlistgen.gui.{name}")) for name in names)
