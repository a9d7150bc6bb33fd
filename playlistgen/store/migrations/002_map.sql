-- Each build of the map is a layout. Old ones are kept for as long as undo can reach them.
CREATE TABLE map_layouts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    space_id INTEGER NOT NULL,  -- the scaling that its prototypes are in
    provisional INTEGER NOT NULL,
    newest_song INTEGER NOT NULL  -- the highest id when it was built; only later songs make it grow
);

CREATE TABLE map_cells (
    layout_id INTEGER NOT NULL REFERENCES map_layouts ON DELETE CASCADE,
    number INTEGER NOT NULL,
    q INTEGER NOT NULL,
    r INTEGER NOT NULL,
    region INTEGER NOT NULL,
    by_hand INTEGER NOT NULL,  -- shown only while a song is pinned to it
    prototype BLOB NOT NULL,
    anchors TEXT NOT NULL,  -- JSON: ids of its songs, from which the prototype is found again in a new scaling
    PRIMARY KEY (layout_id, number)
);

-- The whole state after each action, so that undo is exact. The newest step that is not undone is in force.
CREATE TABLE map_steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    layout_id INTEGER NOT NULL REFERENCES map_layouts,
    undone INTEGER NOT NULL DEFAULT 0,
    weights BLOB NOT NULL,
    start BLOB NOT NULL,
    pins TEXT NOT NULL,  -- JSON
    names TEXT NOT NULL  -- JSON: the listener's names for regions
);
