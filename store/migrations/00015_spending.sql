-- +goose Up
-- What the server's model calls cost, kept apart from the runs, which may be deleted and which an editor's trials are not.
CREATE TABLE spending (
    day           TEXT PRIMARY KEY, -- in the server's time zone
    cost_usd      REAL NOT NULL
) STRICT;

CREATE TABLE cost_cap (
    daily_usd     REAL NOT NULL -- 0 for none
) STRICT;
INSERT INTO cost_cap VALUES (0);
