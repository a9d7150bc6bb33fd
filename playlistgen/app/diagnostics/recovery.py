"""What can be done about a damaged library."""

from datetime import datetime
from pathlib import Path

from playlistgen.app.library import Library, library_file
from playlistgen.domain import DamagedError, InputError, shown_path
from playlistgen.store import backups_of, start_again


class Recovery:
    def __init__(self, data_folder: Path | None) -> None:
        self._file = library_file(data_folder)
        self.backup = next(reversed(backups_of(self._file)), None)

    @property
    def backup_date(self) -> str:
        made = datetime.fromtimestamp(self.backup.stat().st_mtime) if self.backup else None
        return f"{made.day} {made:%B %Y, %H:%M}" if made else ""

    def run(self) -> str:
        """Sets the damaged library aside, goes back to the latest backup if there is one, and says what it did."""
        try:
            with Library(self._file.parent) as library:
                library.store.verify()
        except DamagedError:
            aside = start_again(self._file, self.backup)
        else:
            raise InputError("The library is not damaged, so it stays as it is.")
        now = (
            f"The backup of {self.backup_date} is restored" if self.backup else "There is no backup, so it starts empty"
        )
        return f"{now}. The damaged library is kept in {shown_path(aside)}."
