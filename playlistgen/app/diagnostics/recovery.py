"""What can be done about a damaged library."""

from datetime import datetime
from pathlib import Path

from playlistgen.app.library.library import Library, library_file
from playlistgen.domain import DamagedError, InputError, counted, shown_path
from playlistgen.store import newest_whole_backup, start_again


class Recovery:
    def __init__(self, data_folder: Path | None) -> None:
        self._file = library_file(data_folder)
        self.backup, self._damaged_backups = newest_whole_backup(self._file)

    @property
    def backup_date(self) -> str:
        if not self.backup:
            return ""
        made = datetime.fromtimestamp(self.backup.stat().st_mtime)
        return f"{made.day} {made:%B %Y, %H:%M}"

    def run(self) -> str:
        """Sets the damaged library aside, goes back to the newest whole backup, and says what it did."""
        try:
            with Library(self._file.parent) as library:
                library.verify()
        except DamagedError:
            aside = start_again(self._file, self.backup)
        else:
            raise InputError("The library is not damaged, so it stays as it is.")
        sentences = []
        if self._damaged_backups:
            verb = "is" if self._damaged_backups == 1 else "are"
            sentences.append(
                f"{counted(self._damaged_backups, 'newer backup' if self.backup else 'backup')} {verb} damaged too."
            )
        if self.backup:
            sentences.append(f"The backup of {self.backup_date} is restored.")
        else:
            sentences.append("There is no backup to go back to, so the library starts empty.")
        if any(aside.iterdir()):
            sentences.append(f"The damaged library is kept in {shown_path(aside)}.")
        else:
            aside.rmdir()
        return " ".join(sentences)
