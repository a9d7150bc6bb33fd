"""What a file says about itself."""

from playlistgen.files.tags.history import decimal
from playlistgen.files.tags.raw import RawTags, read_raw_tags
from playlistgen.files.tags.reading import tags_from, work_in_title, year_in

__all__ = ["RawTags", "decimal", "read_raw_tags", "tags_from", "work_in_title", "year_in"]
