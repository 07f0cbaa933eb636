-- Lets a reader take format 1 for the current format, without changing the file. Each table that migrating would
-- add or alter has a temporary view of its name here, with the rows that it would then have. Such a view hides the
-- table, which it reaches as main.NAME. A query that a reader runs cannot use its rowid or INDEXED BY.

CREATE TEMP VIEW counters (rev) AS
SELECT coalesce((SELECT rev FROM main.history ORDER BY number DESC LIMIT 1), 0);

-- In format 1 a removed feature's own row is as up to date as its placement, so none needs to follow it.
CREATE TEMP VIEW edited AS SELECT *, 0 AS follows_generator FROM main.edited;
