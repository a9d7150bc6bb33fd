-- Pins, filings and refusals become one kind of judgement, and each cell lists its songs.
-- conversions.py moves what is stored, and drops the old tables.
ALTER TABLE judgements RENAME TO old_pins;
ALTER TABLE map_cells RENAME TO old_cells;

CREATE TABLE judgements (
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- of the group: 'shelf' or 'cell'
    number INTEGER NOT NULL,  -- of the cell, or the id of the shelf
    belongs INTEGER NOT NULL,
    act INTEGER NOT NULL,  -- the same for songs that were judged at once, and higher for later ones
    PRIMARY KEY (song_id, kind, number)
) WITHOUT ROWID;
CREATE INDEX judgements_by_group ON judgements (kind, number);

CREATE TABLE map_cells (
    number INTEGER PRIMARY KEY,
    q INTEGER NOT NULL,
    r INTEGER NOT NULL,
    region INTEGER NOT NULL,
    songs BLOB NOT NULL,  -- ids, as little-endian uint32
    shelf_id INTEGER NOT NULL,  -- that holds it, or 0
    name TEXT NOT NULL,  -- the listener's, for its region
    added INTEGER NOT NULL,  -- after the map was laid out
    draft_of INTEGER NOT NULL  -- the id of the space, if it was laid out during the first scan
);

ALTER TABLE shelves ADD COLUMN reach INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shelves ADD COLUMN path_key TEXT NOT NULL DEFAULT '';  -- such as /calm/piano/, for searches

-- MessagePack: the change to shelves, judgements and cells that undoes the step or, once it is undone, redoes it.
ALTER TABLE similarity_steps ADD COLUMN reversal BLOB;
