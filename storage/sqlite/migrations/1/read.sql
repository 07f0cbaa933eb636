-- Lets a reader take format 1 for the current format, without changing the file. Each table that migrating would
-- add or alter has a temporary view of its name here, with the rows that it would then have. Such a view hides the
-- table, which it reaches as main.NAME. A query that a reader runs cannot use its rowid or INDEXED BY.

CREATE TEMP VIEW counters (rev, unix_ms, served_ms, timer_ms) AS
SELECT coalesce((SELECT rev FROM main.history ORDER BY number DESC LIMIT 1), 0), 0, 0, 0;

CREATE TEMP VIEW own_seed (seed) AS SELECT '' WHERE 0;

CREATE TEMP VIEW history AS
SELECT *, NULL AS served_ms, NULL AS by_timer, NULL AS before_state, NULL AS after_state,
       NULL AS before_private, NULL AS after_private, NULL AS cause
FROM main.history;
CREATE TEMP VIEW states (number, text) AS SELECT 0, '' WHERE 0;
CREATE TEMP VIEW undone (id, last, first) AS SELECT '', 0, 0 WHERE 0;

CREATE TEMP VIEW edited AS
SELECT *, removed AND EXISTS (
    SELECT 1
    FROM stored_chunks c CROSS JOIN batch_types t CROSS JOIN placements p CROSS JOIN definition d
    WHERE c.cx = e.home_cx AND c.cz = e.home_cz
      AND t.source = substr(e.id, 1, instr(e.id, ':') - 1)
      AND p.chunk = c.number AND p.type = t.number
      AND p.key = CAST(substr(e.id, length(rtrim(e.id, '0123456789')) + 1) AS INTEGER)
      AND (e.x, e.y, e.z) = (c.cx * d.chunk_size + p.x / 1024.0, p.y / 1024.0, c.cz * d.chunk_size + p.z / 1024.0)
      AND (e.qx, e.qy, e.qz, e.qw) = (p.qx / 32768.0, p.qy / 32768.0, p.qz / 32768.0, p.qw / 32768.0)
      AND e.scale = p.scale / 10000.0) AS follows_generator
FROM main.edited e;

CREATE TEMP VIEW offsets (number, cx, cz, side, steps) AS SELECT 0, 0, 0, 0, x'' WHERE 0;
CREATE TEMP VIEW kept_ground (edition, cx, cz, kept, side, steps, yards) AS SELECT 0, 0, 0, 0, 0, x'', x'' WHERE 0;
CREATE TEMP VIEW clearings (number, id, min_x, min_z, max_x, max_z, radius, rev, lifted) AS
SELECT 0, '', 0, 0, 0, 0, 0, 0, 0 WHERE 0;
CREATE TEMP VIEW cleared_chunks (cx, cz, clearing) AS SELECT 0, 0, 0 WHERE 0;

CREATE TEMP VIEW files (name, digest, bytes) AS SELECT '', 0, x'' WHERE 0;

CREATE TEMP VIEW current_edition (number, ground) AS SELECT 1, 1;
CREATE TEMP VIEW stored_chunks AS SELECT *, 0 AS edition FROM main.stored_chunks;
CREATE TEMP VIEW strokes (entry, cx, cz, min_x, min_z, max_x, max_z, props_stay, side, steps) AS
SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, x'' WHERE 0;
CREATE TEMP VIEW sculpts (rev, at, actor, id, cx, cz, min_x, min_z, max_x, max_z) AS
SELECT 0, '', '', '', 0, 0, 0, 0, 0, 0 WHERE 0;
