-- Database format 2. The views at the end are public; the tables are not.
-- A database is refused unless it has each table and index as it stands here, apart from white space and quotes.
-- So comments go between statements, and a new column goes after the others, where ALTER TABLE puts it.
-- A change to a table needs its lines in migrations/, in both migrate.sql and read.sql.

-- One row. `rev` is the world's, and is kept apart from the history so that it never falls.
-- The others are one instant on the three clocks of storage/history.h.
CREATE TABLE counters (
    rev INTEGER NOT NULL,
    unix_ms INTEGER NOT NULL,
    served_ms INTEGER NOT NULL,
    timer_ms INTEGER NOT NULL
);
INSERT INTO counters VALUES (0, 0, 0, 0);

-- One row: what the world was last served or applied with.
CREATE TABLE definition (
    generator INTEGER NOT NULL,
    chunk_size REAL NOT NULL,
    cell_size REAL NOT NULL,
    source BLOB NOT NULL
);

-- One row if the world was given a seed in place of its file's, and otherwise none.
CREATE TABLE own_seed (seed TEXT NOT NULL);

CREATE TABLE ground_settings (path TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE rules (name TEXT PRIMARY KEY, info TEXT NOT NULL) WITHOUT ROWID;

-- Each mesh's triangles as they were imported, so that another version of assimp cannot move its features.
CREATE TABLE meshes (file TEXT PRIMARY KEY, digest INTEGER NOT NULL, triangles BLOB NOT NULL);

-- The definition's pictures and tables, so that its ground can be made again after they have changed.
CREATE TABLE files (name TEXT PRIMARY KEY, digest INTEGER NOT NULL, bytes BLOB NOT NULL);

-- A ledger row for each rule and chunk would cost a quarter of the insert rate, so chunks share sets.
CREATE TABLE rule_sets (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    digest INTEGER NOT NULL,
    names TEXT NOT NULL
);

CREATE TABLE rule_set_members (rule_set INTEGER, rule TEXT, PRIMARY KEY (rule_set, rule)) WITHOUT ROWID;

CREATE TABLE batch_types (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL,
    rule TEXT NOT NULL,
    asset TEXT NOT NULL,
    kind TEXT NOT NULL,
    UNIQUE (source, asset, kind)
);

-- One row, which rises each time that a definition is applied. `ground` is the last edition to change the ground.
CREATE TABLE current_edition (number INTEGER NOT NULL, ground INTEGER NOT NULL);
INSERT INTO current_edition VALUES (1, 1);

-- Numbered as they arrive, so that new placements always go at the end of their table. While a definition is being
-- applied, a chunk may have a row for the current edition and another for the next. Edition 0 stands for every one.
CREATE TABLE stored_chunks (
    number INTEGER PRIMARY KEY,
    cx INTEGER NOT NULL,
    cz INTEGER NOT NULL,
    rule_set INTEGER NOT NULL,
    rev INTEGER NOT NULL DEFAULT 0,
    edition INTEGER NOT NULL DEFAULT 0,
    UNIQUE (cx, cz, edition)
);
CREATE INDEX chunks_of_one_edition ON stored_chunks (edition) WHERE edition > 0;

-- Generated features, in steps of 1/1024 m from the chunk's corner, 1/32768 and 1/10000.
-- The y of a prop on terrain includes the offset beneath it.
-- A second index would halve the insert rate; an id names its chunk instead.
CREATE TABLE placements (
    chunk INTEGER, type INTEGER, key INTEGER,
    x INTEGER, y INTEGER, z INTEGER,
    qx INTEGER, qy INTEGER, qz INTEGER, qw INTEGER,
    scale INTEGER,
    PRIMARY KEY (chunk, type, key)
) WITHOUT ROWID;

-- How far players have moved the ground, for each chunk where they ever have: see storage/offset_coding.h.
-- A row is replaced whenever it changes, and so gets a number above all others.
CREATE TABLE offsets (
    number INTEGER PRIMARY KEY,
    cx INTEGER NOT NULL,
    cz INTEGER NOT NULL,
    side INTEGER NOT NULL,
    steps BLOB NOT NULL,
    UNIQUE (cx, cz)
);

-- The chunks that kept their old ground when an edition changed it, and those around in which the one is eased into
-- the other. Their offsets are added to the players'. Only the rows of `current_edition.ground` count.
-- `yards` has min_x, min_z, max_x and max_z, as little-endian doubles, for each kept building that reaches into it.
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

-- Areas in which no generated prop shows: all within `radius` of a rectangle.
-- `lifted` is 1 once it is no longer in force.
CREATE TABLE clearings (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    min_x REAL NOT NULL, min_z REAL NOT NULL, max_x REAL NOT NULL, max_z REAL NOT NULL,
    radius REAL NOT NULL,
    rev INTEGER NOT NULL,
    lifted INTEGER NOT NULL
);
-- The chunks whose features may stand in each clearing that is in force.
CREATE TABLE cleared_chunks (cx INTEGER, cz INTEGER, clearing INTEGER, PRIMARY KEY (cx, cz, clearing)) WITHOUT ROWID;

-- Added and ever-edited features, removed ones included. Each hides the placement with its id.
-- One that was removed as it was generated has `follows_generator`: its placement, if any, says how it lies.
-- So has one that stands, and has only followed the ground.
-- `ground` is the height beneath it when it was last placed.
CREATE TABLE edited (
    id TEXT NOT NULL UNIQUE,
    rule TEXT,
    asset TEXT NOT NULL,
    kind TEXT NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
    qx REAL NOT NULL, qy REAL NOT NULL, qz REAL NOT NULL, qw REAL NOT NULL,
    scale REAL NOT NULL,
    state TEXT,
    private TEXT,
    rev INTEGER NOT NULL,
    cx INTEGER NOT NULL, cz INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    restore_at_ms INTEGER,
    ground REAL,
    home_cx INTEGER, home_cz INTEGER,
    follows_generator INTEGER NOT NULL DEFAULT 0
);
-- Removed rows stay for ever, and must not slow the chunk in which they last stood.
CREATE INDEX edited_by_chunk ON edited (cx, cz) WHERE NOT removed;
CREATE INDEX edited_by_home ON edited (home_cx, home_cz) WHERE home_cx IS NOT NULL;
CREATE INDEX edited_by_restore ON edited (restore_at_ms) WHERE restore_at_ms IS NOT NULL;
CREATE INDEX edited_moved_and_removed ON edited (cx, cz)
WHERE removed AND NOT follows_generator AND home_cx IS NOT NULL;

-- `before` and `after` are feature maps as JSON, in which char(1) and char(2) stand for a `state` and a `private`
-- that are in `states`. The columns `..._state` and `..._private` have their numbers, or 0.
-- In rows from format 1 all columns after `after` are NULL, and only those rows can be `cancelled`: that marks
-- a revert, or an entry that one undid.
-- `cause` is the entry of the sculpt that has moved or removed a prop.
CREATE TABLE history (
    number INTEGER PRIMARY KEY,
    rev INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    actor TEXT NOT NULL,
    op TEXT NOT NULL,
    id TEXT NOT NULL,
    cancelled INTEGER NOT NULL,
    before TEXT,
    after TEXT,
    served_ms INTEGER,
    by_timer INTEGER,
    before_state INTEGER, after_state INTEGER,
    before_private INTEGER, after_private INTEGER,
    cause INTEGER
);
CREATE INDEX history_by_id ON history (id);
CREATE INDEX history_by_actor ON history (actor);

-- Long states. All numbers in a feature map have as many digits as the one that needs most, so a state has up to
-- three spellings. Its rows are a group: they have the same number / 4.
-- A group is used by an unbroken run of one feature's entries, so pruning need not count references.
CREATE TABLE states (number INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- A revert's entry, `last`, has undone the feature's entries from `first` on. A feature's ranges never overlap.
CREATE TABLE undone (id TEXT, last INTEGER, first INTEGER NOT NULL, PRIMARY KEY (id, last)) WITHOUT ROWID;

-- What each sculpt that has not been undone added to the offsets of each chunk, coded as they are.
-- `entry` is its number in the history. The bounds are those of the samples that it moved, in metres.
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

-- `at_ms` is on the served clock.
CREATE TABLE receipts (
    number INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    key TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    result BLOB NOT NULL,
    UNIQUE (owner, key)
);

-- The casts give both halves the same column types, without which SQLite would not push a WHERE into them.
-- A row is hidden by an edited one, or by lying beyond the world's edge at 1e7 m. Neither need be looked for in a
-- chunk that has never been edited, and is four chunks short of the edge.
CREATE VIEW features (id, rule, asset, kind, cx, cz, x, y, z, qx, qy, qz, qw, scale, state, private, rev) AS
SELECT CAST(t.source || ':' || c.cx || ':' || c.cz || ':' || p.key AS TEXT), t.rule, t.asset, t.kind, c.cx, c.cz,
       CAST(c.cx * (SELECT chunk_size FROM definition) + p.x / 1024.0 AS REAL),
       CAST(p.y / 1024.0 AS REAL),
       CAST(c.cz * (SELECT chunk_size FROM definition) + p.z / 1024.0 AS REAL),
       CAST(p.qx / 32768.0 AS REAL), CAST(p.qy / 32768.0 AS REAL),
       CAST(p.qz / 32768.0 AS REAL), CAST(p.qw / 32768.0 AS REAL),
       CAST(p.scale / 10000.0 AS REAL), '{}', '{}', CAST(0 AS INTEGER)
FROM stored_chunks c
CROSS JOIN placements p ON p.chunk = c.number
CROSS JOIN batch_types t ON t.number = p.type
WHERE +c.edition IN (0, (SELECT number FROM current_edition))
  AND ((c.rev = 0
        AND c.cx * c.cx + c.cz * c.cz < (SELECT (1e7 / chunk_size - 4) * (1e7 / chunk_size - 4) FROM definition))
       OR (NOT EXISTS (SELECT 1 FROM edited e WHERE e.id = t.source || ':' || c.cx || ':' || c.cz || ':' || p.key)
           AND (SELECT max(abs(c.cx * chunk_size + p.x / 1024.0), abs(c.cz * chunk_size + p.z / 1024.0)) <= 1e7
                FROM definition)))
  AND ((SELECT max(cx) FROM cleared_chunks) IS NULL OR t.kind NOT IN ('prop', 'light') OR NOT EXISTS (
       SELECT 1
       FROM (SELECT max(k.min_x - x, x - k.max_x, 0) AS dx, max(k.min_z - z, z - k.max_z, 0) AS dz, k.radius
             FROM (SELECT c.cx * chunk_size + p.x / 1024.0 AS x, c.cz * chunk_size + p.z / 1024.0 AS z FROM definition)
             CROSS JOIN cleared_chunks n CROSS JOIN clearings k
             WHERE n.cx = c.cx AND n.cz = c.cz AND k.number = n.clearing)
       WHERE dx * dx + dz * dz <= radius * radius))
UNION ALL
SELECT id, rule, asset, kind, cx, cz, x, y, z, qx, qy, qz, qw, scale,
       coalesce(state, '{}'), coalesce(private, '{}'), rev
FROM edited
WHERE NOT removed;

CREATE VIEW chunks (cx, cz, rev) AS
SELECT cx, cz, rev FROM stored_chunks c WHERE +c.edition IN (0, (SELECT number FROM current_edition));

CREATE VIEW generated (rule, cx, cz) AS
SELECT m.rule, c.cx, c.cz
FROM stored_chunks c
CROSS JOIN rule_set_members m ON m.rule_set = c.rule_set
WHERE +c.edition IN (0, (SELECT number FROM current_edition));

CREATE VIEW edits (rev, at, actor, op, id, before, after) AS
SELECT rev, strftime('%Y-%m-%dT%H:%M:%S', at_ms / 1000, 'unixepoch') || printf('.%03dZ', at_ms % 1000),
       actor, op, id,
       CAST(replace(replace(before, char(1), coalesce((SELECT text FROM states WHERE number = before_state), '')),
                    char(2), coalesce((SELECT text FROM states WHERE number = before_private), '')) AS TEXT),
       CAST(replace(replace(after, char(1), coalesce((SELECT text FROM states WHERE number = after_state), '')),
                    char(2), coalesce((SELECT text FROM states WHERE number = after_private), '')) AS TEXT)
FROM history;

CREATE VIEW sculpts (rev, at, actor, id, cx, cz, min_x, min_z, max_x, max_z) AS
SELECT rev, strftime('%Y-%m-%dT%H:%M:%S', at_ms / 1000, 'unixepoch') || printf('.%03dZ', at_ms % 1000),
       actor, id, cx, cz, min_x, min_z, max_x, max_z
FROM strokes JOIN history ON number = entry;
