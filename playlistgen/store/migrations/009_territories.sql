-- "Not this shelf".
CREATE TABLE rejections (
    song_id INTEGER NOT NULL REFERENCES songs ON DELETE CASCADE,
    shelf_id INTEGER NOT NULL,
    PRIMARY KEY (song_id, shelf_id)
) WITHOUT ROWID;

-- The newest shelf in use when a pin was made. Its songs are suggested only for later ones.
ALTER TABLE judgements ADD COLUMN apart_from INTEGER NOT NULL DEFAULT 0;

-- JSON: [[[q, r], shelf_id, anchors, seated], ...] for the cells that shelves hold.
ALTER TABLE map_states ADD COLUMN plots TEXT NOT NULL DEFAULT '[]';
-- A checksum of what the plots were fitted to.
ALTER TABLE map_states ADD COLUMN fitted_to INTEGER NOT NULL DEFAULT 0;

-- The shelves' part of a step: what undo puts back or, once the step is undone, what redo does.
CREATE TABLE shelf_steps (
    step_id INTEGER PRIMARY KEY REFERENCES similarity_steps ON DELETE CASCADE,
    shelves TEXT NOT NULL,  -- JSON: [[id, parent_id, name], ...]
    shelved TEXT NOT NULL,  -- JSON: [[song_id, shelf_id or 0], ...] for the songs that move
    rejections TEXT NOT NULL  -- JSON: [[song_id, shelf_id], ...] for those that come or go
);

-- The two undo histories become one. The shelves' changes go after the map's, and before any that were undone.
INSERT INTO similarity_steps (weights, start) SELECT '{}', '{}'
WHERE EXISTS (SELECT 1 FROM shelf_undo) AND NOT EXISTS (SELECT 1 FROM similarity_steps);

CREATE TEMP TABLE joining AS SELECT
    (SELECT max(id) FROM similarity_steps WHERE NOT undone) AS in_force,
    (SELECT max(id) FROM similarity_steps) + (SELECT coalesce(max(id), 0) FROM shelf_undo) AS shift;

INSERT INTO similarity_steps SELECT id + shift, undone, weights, start FROM similarity_steps, joining WHERE undone;
UPDATE map_states SET step_id = step_id + shift FROM joining WHERE step_id > in_force;
UPDATE judgements SET since_step = since_step + shift FROM joining WHERE since_step > in_force;
UPDATE judgements SET until_step = until_step + shift FROM joining WHERE until_step > in_force;
DELETE FROM similarity_steps WHERE undone AND id <= (SELECT shift FROM joining);

INSERT INTO similarity_steps SELECT in_force + shelf_undo.id, 0, weights, start
FROM shelf_undo, joining JOIN similarity_steps ON similarity_steps.id = in_force;
INSERT INTO map_states (step_id, layout_id, names) SELECT in_force + id, layout_id, names
FROM shelf_undo, joining JOIN map_states ON step_id = in_force;
INSERT INTO shelf_steps SELECT in_force + id, shelves, shelved, '[]' FROM shelf_undo, joining;

DROP TABLE joining;
DROP TABLE shelf_undo;
