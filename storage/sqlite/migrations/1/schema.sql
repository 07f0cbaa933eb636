-- The tables and indexes of format 1, by which such a database is checked. This file never changes.

CREATE TABLE definition (
    generator INTEGER NOT NULL,
    chunk_size REAL NOT NULL,
    cell_size REAL NOT NULL,
    source BLOB NOT NULL
);

CREATE TABLE ground_settings (path TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE rules (name TEXT PRIMARY KEY, info TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE meshes (file TEXT PRIMARY KEY, digest INTEGER NOT NULL, triangles BLOB NOT NULL);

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

CREATE TABLE stored_chunks (
    number INTEGER PRIMARY KEY,
    cx INTEGER NOT NULL,
    cz INTEGER NOT NULL,
    rule_set INTEGER NOT NULL,
    rev INTEGER NOT NULL DEFAULT 0,
    UNIQUE (cx, cz)
);

CREATE TABLE placements (
    chunk INTEGER, type INTEGER, key INTEGER,
    x INTEGER, y INTEGER, z INTEGER,
    qx INTEGER, qy INTEGER, qz INTEGER, qw INTEGER,
    scale INTEGER,
    PRIMARY KEY (chunk, type, key)
) WITHOUT ROWID;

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
    home_cx INTEGER, home_cz INTEGER
);
CREATE INDEX edited_by_chunk ON edited (cx, cz) WHERE NOT removed;
CREATE INDEX edited_by_home ON edited (home_cx, home_cz) WHERE home_cx IS NOT NULL;
CREATE INDEX edited_by_restore ON edited (restore_at_ms) WHERE restore_at_ms IS NOT NULL;

CREATE TABLE history (
    number INTEGER PRIMARY KEY,
    rev INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    actor TEXT NOT NULL,
    op TEXT NOT NULL,
    id TEXT NOT NULL,
    cancelled INTEGER NOT NULL,
    before TEXT,
    after TEXT
);
CREATE INDEX history_by_id ON history (id);
CREATE INDEX history_by_actor ON history (actor);

CREATE TABLE receipts (
    number INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    key TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    result BLOB NOT NULL,
    UNIQUE (owner, key)
);
