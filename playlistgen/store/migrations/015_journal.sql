-- One journal of the listener's changes, for undo.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL,  -- the id of a playlist, an import or a step of the similarity, or 0
    summary TEXT NOT NULL,
    before TEXT NOT NULL  -- JSON: what undoing it needs
);
CREATE TRIGGER imports_delete AFTER DELETE ON imports
BEGIN DELETE FROM journal WHERE kind = 'import' AND subject = old.id; END;
CREATE TRIGGER similarity_steps_delete AFTER DELETE ON similarity_steps
BEGIN DELETE FROM journal WHERE kind = 'map' AND subject = old.id; END;

INSERT INTO journal SELECT NULL, 'import', id, 'the import from ' || player, 'null' FROM imports ORDER BY id;
INSERT INTO journal SELECT NULL, 'evening', 0, 'forgetting an evening', value
FROM json_each((SELECT json FROM settings WHERE name = 'forgotten evenings'));
INSERT INTO journal SELECT NULL, 'playlist', playlist_id, 'a change to a playlist',
    json_array(name, json(song_ids), recipe) FROM playlist_undo ORDER BY id;
INSERT INTO journal SELECT NULL, 'map', id, 'a change to the map or the shelves', 'null' FROM similarity_steps
ORDER BY id;
DELETE FROM settings WHERE name = 'forgotten evenings';
DROP TABLE playlist_undo;
