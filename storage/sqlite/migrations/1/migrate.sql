-- Takes format 1 to format 2. It runs inside a transaction, with the public views dropped, and must leave the
-- tables and indexes of format 2's schema. A world may be large, so nothing here rewrites a table that grows.

CREATE TABLE counters (rev INTEGER NOT NULL);
INSERT INTO counters VALUES (coalesce((SELECT rev FROM history ORDER BY number DESC LIMIT 1), 0));
