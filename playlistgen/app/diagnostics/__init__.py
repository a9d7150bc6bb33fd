"""Checking an installation, and recovering a damaged library."""

from playlistgen.app.diagnostics.doctor import Checks, UnavailableError, examine, usual_checks
from playlistgen.app.diagnostics.recovery import Recovery
from playlistgen.app.diagnostics.self_test import SelfTest, require

__all__ = ["Checks", "Recovery", "SelfTest", "UnavailableError", "examine", "require", "usual_checks"]
