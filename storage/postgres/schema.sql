-- Database format 2, in PostgreSQL. The views at the end are public; the tables are not.
-- ../sqlite/schema.sql says what each table is for, and these comments say only what differs.
-- All text is in the collation "C", so that it sorts by its bytes, as in SQLite and in the daemon.

-- One row. It marks the schema as a world's.
CREATE TABLE worldgen_format (number integer NOT NULL);
INSERT INTO worldgen_format VALUES (2);

-- Each transaction that writes begins by locking this row.
CREATE TABLE counters (
    rev bigint NOT NULL,
    unix_ms bigint NOT NULL,
    served_ms bigint NOT NULL,
    timer_ms bigint NOT NULL,
    written timestamptz NOT NULL DEFAULT now()
);
INSERT INTO counters VALUES (0, 0, 0, 0);

-- One row: see ../journal.h. `server` and `relation` say where the epoch began.
CREATE TABLE lineage (
    epoch bigint NOT NULL,
    definition bigint NOT NULL,
    history_removals bigint NOT NULL,
    server text COLLATE "C" NOT NULL,
    relation oid NOT NULL,
    world bigint NOT NULL
);
INSERT INTO lineage VALUES (0, 0, 0, '', 0, ('x' || left(md5(gen_random_uuid()::text), 15))::bit(60)::bigint + 1);

-- The latest commits, for the other daemons. An entry is read within moments, and is not worth compressing.
CREATE TABLE journal (ends_at bigint PRIMARY KEY, mark bigint NOT NULL, rev bigint NOT NULL, bytes bytea);
ALTER TABLE journal ALTER bytes SET STORAGE EXTERNAL;

CREATE TABLE definition (
    generator integer NOT NULL,
    chunk_size float8 NOT NULL,
    cell_size float8 NOT NULL,
    source bytea NOT NULL
);

CREATE TABLE own_seed (seed text COLLATE "C" NOT NULL);

CREATE TABLE ground_settings (path text COLLATE "C" NOT NULL, value text COLLATE "C" NOT NULL);

CREATE TABLE rules (name text COLLATE "C" PRIMARY KEY, info text COLLATE "C" NOT NULL);

CREATE TABLE meshes (file text COLLATE "C" PRIMARY KEY, digest bigint NOT NULL, triangles bytea NOT NULL);

CREATE TABLE files (name text COLLATE "C" PRIMARY KEY, digest bigint NOT NULL, bytes bytea NOT NULL);

CREATE TABLE rule_sets (
    number bigserial PRIMARY KEY,
    digest bigint NOT NULL,
    names text COLLATE "C" NOT NULL
);

CREATE TABLE rule_set_members (rule_set bigint, rule text COLLATE "C", PRIMARY KEY (rule_set, rule));

CREATE TABLE batch_types (
    number bigserial PRIMARY KEY,
    source text COLLATE "C" NOT NULL,
    rule text COLLATE "C" NOT NULL,
    asset text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    UNIQUE (source, asset, kind)
);

CREATE TABLE current_edition (number bigint NOT NULL, ground bigint NOT NULL);
INSERT INTO current_edition VALUES (1, 1);

-- Pages have room to spare, so that a new rev touches no index.
CREATE TABLE stored_chunks (
    number bigserial PRIMARY KEY,
    cx integer NOT NULL,
    cz integer NOT NULL,
    rule_set bigint NOT NULL,
    rev bigint NOT NULL DEFAULT 0,
    edition bigint NOT NULL DEFAULT 0,
    UNIQUE (cx, cz, edition)
) WITH (fillfactor = 80);
CREATE INDEX chunks_of_one_edition ON stored_chunks (edition, number) WHERE edition > 0;

-- A batch, as one array for each of SQLite's columns. A key of 2^31 or more is kept less 2^32.
-- Arrays of random numbers do not compress, so they stay in their row while it fits a page.
CREATE TABLE placements (
    chunk bigint, type bigint, keys integer[] NOT NULL,
    xs integer[] NOT NULL, ys integer[] NOT NULL, zs integer[] NOT NULL,
    qxs integer[] NOT NULL, qys integer[] NOT NULL, qzs integer[] NOT NULL, qws integer[] NOT NULL,
    scales integer[] NOT NULL,
    PRIMARY KEY (chunk, type)
) WITH (toast_tuple_target = 8160);

CREATE TABLE offsets (
    number bigserial PRIMARY KEY,
    cx integer NOT NULL,
    cz integer NOT NULL,
    side integer NOT NULL,
    steps bytea NOT NULL,
    UNIQUE (cx, cz)
);

-- `rowid`, here and in `edited`, is the column that SQLite gives every table.
CREATE TABLE kept_ground (
    edition bigint NOT NULL,
    cx integer NOT NULL,
    cz integer NOT NULL,
    kept boolean NOT NULL,
    side integer NOT NULL,
    steps bytea NOT NULL,
    yards bytea NOT NULL,
    rowid bigserial PRIMARY KEY,
    UNIQUE (edition, cx, cz)
);

CREATE TABLE clearings (
    number bigserial PRIMARY KEY,
    id text COLLATE "C" NOT NULL UNIQUE,
    min_x float8 NOT NULL, min_z float8 NOT NULL, max_x float8 NOT NULL, max_z float8 NOT NULL,
    radius float8 NOT NULL,
    rev bigint NOT NULL,
    lifted boolean NOT NULL
);
CREATE TABLE cleared_chunks (cx integer, cz integer, clearing bigint, PRIMARY KEY (cx, cz, clearing));

CREATE TABLE edited (
    id text COLLATE "C" NOT NULL UNIQUE,
    rule text COLLATE "C",
    asset text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    x float8 NOT NULL, y float8 NOT NULL, z float8 NOT NULL,
    qx float8 NOT NULL, qy float8 NOT NULL, qz float8 NOT NULL, qw float8 NOT NULL,
    scale float8 NOT NULL,
    state text COLLATE "C",
    private text COLLATE "C",
    rev bigint NOT NULL,
    cx integer NOT NULL, cz integer NOT NULL,
    removed boolean NOT NULL,
    restore_at_ms bigint,
    ground float8,
    home_cx integer, home_cz integer,
    follows_generator boolean NOT NULL DEFAULT FALSE,
    rowid bigserial PRIMARY KEY
);
CREATE INDEX edited_by_chunk ON edited (cx, cz) WHERE NOT removed;
CREATE INDEX edited_by_home ON edited (home_cx, home_cz) WHERE home_cx IS NOT NULL;
CREATE INDEX edited_by_restore ON edited (restore_at_ms) WHERE restore_at_ms IS NOT NULL;
CREATE INDEX edited_moved_and_removed ON edited (cx, cz)
WHERE removed AND NOT follows_generator AND home_cx IS NOT NULL;

CREATE TABLE history (
    number bigserial PRIMARY KEY,
    rev bigint NOT NULL,
    at_ms bigint NOT NULL,
    actor text COLLATE "C" NOT NULL,
    op text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    cancelled boolean NOT NULL,
    before text COLLATE "C",
    after text COLLATE "C",
    served_ms bigint,
    by_timer boolean,
    before_state bigint, after_state bigint,
    before_private bigint, after_private bigint,
    cause bigint
);
CREATE INDEX history_by_id ON history (id, number);
CREATE INDEX history_by_actor ON history (actor, number);

CREATE TABLE states (number bigint PRIMARY KEY, text text COLLATE "C" NOT NULL);

CREATE TABLE undone (id text COLLATE "C", last bigint, first bigint NOT NULL, PRIMARY KEY (id, last));

CREATE TABLE strokes (
    entry bigint NOT NULL,
    cx integer NOT NULL, cz integer NOT NULL,
    min_x float8 NOT NULL, min_z float8 NOT NULL, max_x float8 NOT NULL, max_z float8 NOT NULL,
    props_stay boolean NOT NULL,
    side integer NOT NULL,
    steps bytea NOT NULL
);
CREATE INDEX strokes_by_entry ON strokes (entry);
CREATE INDEX strokes_by_chunk ON strokes (cx, cz, entry);

CREATE TABLE receipts (
    number bigserial PRIMARY KEY,
    owner text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    at_ms bigint NOT NULL,
    digest bigint NOT NULL,
    result bytea NOT NULL,
    UNIQUE (owner, key)
);

-- A database may publish all its tables, for logical replication. PostgreSQL then refuses to change a row that has
-- neither a primary key nor this.
ALTER TABLE worldgen_format REPLICA IDENTITY FULL;
ALTER TABLE counters REPLICA IDENTITY FULL;
ALTER TABLE lineage REPLICA IDENTITY FULL;
ALTER TABLE definition REPLICA IDENTITY FULL;
ALTER TABLE own_seed REPLICA IDENTITY FULL;
ALTER TABLE ground_settings REPLICA IDENTITY FULL;
ALTER TABLE current_edition REPLICA IDENTITY FULL;
ALTER TABLE strokes REPLICA IDENTITY FULL;

CREATE VIEW features (id, rule, asset, kind, cx, cz, x, y, z, qx, qy, qz, qw, scale, state, private, rev) AS
SELECT f.id, t.rule, t.asset, t.kind, c.cx, c.cz, f.x, p.y / 1024::float8, f.z,
       p.qx / 32768::float8, p.qy / 32768::float8, p.qz / 32768::float8, p.qw / 32768::float8,
       p.scale / 10000::float8, '{}'::text COLLATE "C", '{}'::text COLLATE "C", 0::bigint
FROM stored_chunks c
JOIN placements b ON b.chunk = c.number
JOIN batch_types t ON t.number = b.type
CROSS JOIN LATERAL unnest(keys, xs, ys, zs, qxs, qys, qzs, qws, scales) p (key, x, y, z, qx, qy, qz, qw, scale)
CROSS JOIN LATERAL (
    SELECT t.source || ':' || c.cx || ':' || c.cz || ':' || (p.key & 4294967295) AS id,
           c.cx * (SELECT chunk_size FROM definition) + p.x / 1024::float8 AS x,
           c.cz * (SELECT chunk_size FROM definition) + p.z / 1024::float8 AS z) f
WHERE +c.edition IN (0, (SELECT number FROM current_edition))
  AND abs(f.x) <= 1e7 AND abs(f.z) <= 1e7
  AND (c.rev = 0 OR NOT EXISTS (SELECT 1 FROM edited e WHERE e.id = f.id))
  AND ((SELECT max(cx) FROM cleared_chunks) IS NULL OR t.kind NOT IN ('prop', 'light') OR NOT EXISTS (
       SELECT 1
       FROM cleared_chunks n
       JOIN clearings k ON k.number = n.clearing
       CROSS JOIN LATERAL (SELECT greatest(k.min_x - f.x, f.x - k.max_x, 0) AS dx,
                                  greatest(k.min_z - f.z, f.z - k.max_z, 0) AS dz) d
       WHERE n.cx = c.cx AND n.cz = c.cz AND dx * dx + dz * dz <= radius * radius))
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
JOIN rule_set_members m ON m.rule_set = c.rule_set
WHERE +c.edition IN (0, (SELECT number FROM current_edition));

CREATE VIEW edits (rev, at, actor, op, id, before, after) AS
SELECT rev, to_char(timestamp 'epoch' + at_ms * interval '1 ms', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') COLLATE "C",
       actor, op, id,
       replace(replace(before, chr(1), coalesce((SELECT text FROM states WHERE number = before_state), '')),
               chr(2), coalesce((SELECT text FROM states WHERE number = before_private), '')),
       replace(replace(after, chr(1), coalesce((SELECT text FROM states WHERE number = after_state), '')),
               chr(2), coalesce((SELECT text FROM states WHERE number = after_private), ''))
FROM history;

CREATE VIEW sculpts (rev, at, actor, id, cx, cz, min_x, min_z, max_x, max_z) AS
SELECT rev, to_char(timestamp 'epoch' + at_ms * interval '1 ms', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') COLLATE "C",
       actor, id, cx, cz, min_x, min_z, max_x, max_z
FROM strokes JOIN history ON number = entry;
