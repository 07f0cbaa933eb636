-- Takes format 1 to format 2. It runs inside a transaction, with the public views dropped, and must leave the
-- tables and indexes of format 2's schema. A world may be large, so nothing here rewrites its features or history.

CREATE TABLE counters (
    rev INTEGER NOT NULL,
    unix_ms INTEGER NOT NULL,
    served_ms INTEGER NOT NULL,
    timer_ms INTEGER NOT NULL
);
INSERT INTO counters VALUES (coalesce((SELECT rev FROM history ORDER BY number DESC LIMIT 1), 0), 0, 0, 0);

CREATE TABLE own_seed (seed TEXT NOT NULL);

ALTER TABLE history ADD COLUMN served_ms INTEGER;
ALTER TABLE history ADD COLUMN by_timer INTEGER;
ALTER TABLE history ADD COLUMN before_state INTEGER;
ALTER TABLE history ADD COLUMN after_state INTEGER;
ALTER TABLE history ADD COLUMN before_private INTEGER;
ALTER TABLE history ADD COLUMN after_private INTEGER;
ALTER TABLE history ADD COLUMN cause INTEGER;
CREATE TABLE states (number INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE undone (id TEXT, last INTEGER, first INTEGER NOT NULL, PRIMARY KEY (id, last)) WITHOUT ROWID;


-- This writes only the rows of removed features, and looks up one placement for each.
ALTER TABLE edited ADD COLUMN follows_generator INTEGER NOT NULL DEFAULT 0;
UPDATE edited AS e SET follows_generator = 1
WHERE removed AND EXISTS (
    SELECT 1
    FROM stored_chunks c CROSS JOIN batch_types t CROSS JOIN placements p CROSS JOIN definition d
    WHERE c.cx = e.home_cx AND c.cz = e.home_cz
      AND t.source = substr(e.id, 1, instr(e.id, ':') - 1)
      AND p.chunk = c.number AND p.type = t.number
      AND p.key = CAST(substr(e.id, length(rtrim(e.id, '0123456789')) + 1) AS INTEGER)
      AND (e.x, e.y, e.z) = (c.cx * d.chunk_size + p.x / 1024.0, p.y / 1024.0, c.cz * d.chunk_size + p.z / 1024.0)
      AND (e.qx, e.qy, e.qz, e.qw) = (p.qx / 32768.0, p.qy / 32768.0, p.qz / 32768.0, p.qw / 32768.0)
      AND e.scale = p.scale / 10000.0);

CREATE TABLE offsets (
    number INTEGER PRIMARY KEY,
    cx INTEGER NOT NULL,
    cz INTEGER NOT NULL,
    side INTEGER NOT NULL,
    steps BLOB NOT NULL,
    UNIQUE (cx, cz)
);
CREATE TABLE kept_ground (
    edition INTEGER NOT NULL,
    cx INTEGER NOT NULL,
    cz INTEGER NOT NULL,
    kept INTEGER NOT NULL,
    side INTEGER NOT NULL,
    steps BLOB NOT NULL,
    yards BLOB NOT NULL,
    UNIQUE (edition, cx, cz)
);
CREATE TABLE clearings (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    min_x REAL NOT NULL, min_z REAL NOT NULL, max_x REAL NOT NULL, max_z REAL NOT NULL,
    radius REAL NOT NULL,
    rev INTEGER NOT NULL,
    lifted INTEGER NOT NULL
);
CREATE TABLE cleared_chunks (cx INTEGER, cz INTEGER, clearing INTEGER, PRIMARY KEY (cx, cz, clearing)) WITHOUT ROWID;

CREATE TABLE files (name TEXT PRIMARY KEY, digest INTEGER NOT NULL, bytes BLOB NOT NULL);

CREATE TABLE current_edition (number INTEGER NOT NULL, ground INTEGER NOT NULL);
INSERT INTO current_edition VALUES (1, 1);

-- A constraint cannot be altered. Renaming the table instead would rewrite views that an admin has added.
CREATE TABLE old_chunks AS SELECT * FROM stored_chunks;
DROP TABLE stored_chunks;
CREATE TABLE stored_chunks (
    number INTEGER PRIMARY KEY,
    cx INTEGER NOT NULL,
    cz INTEGER NOT NULL,
    rule_set INTEGER NOT NULL,
    rev INTEGER NOT NULL DEFAULT 0,
    edition INTEGER NOT NULL DEFAULT 0,
    UNIQUE (cx, cz, edition)
);
INSERT INTO stored_chunks SELECT *, 0 FROM old_chunks;
DROP TABLE old_chunks;
CREATE INDEX chunks_of_one_edition ON stored_chunks (edition) WHERE edition > 0;
CREATE INDEX edited_moved_and_removed ON edited (cx, cz)
WHERE removed AND NOT follows_generator AND home_cx IS NOT NULL;
CREATE TABLE strokes (
    entry INTEGER NOT NULL,
    cx INTEGER NOT NULL, cz INTEGER NOT NULL,
    min_x REAL NOT NULL, min_z REAL NOT NULL, max_x REAL NOT NULL, max_z REAL NOT NULL,
    props_stay INTEGER NOT NULL,
    side INTEGER NOT NULL,
    steps BLOB NOT NULL
);
CREATE INDEX strokes_by_entry ON strokes (entry);
CREATE INDEX strokes_by_chunk ON strokes (cx, cz, entry);
