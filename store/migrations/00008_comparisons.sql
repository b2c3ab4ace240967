-- +goose Up
CREATE TABLE shadowing (
    app_id        TEXT PRIMARY KEY REFERENCES apps (id) ON DELETE CASCADE,
    is_on         INTEGER NOT NULL,
    percent       INTEGER NOT NULL,
    daily_cap_usd REAL NOT NULL
) STRICT;

CREATE TABLE comparisons (
    serial        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    app_id        TEXT NOT NULL,
    name          TEXT NOT NULL,
    a             TEXT NOT NULL,
    b             TEXT NOT NULL,
    model         TEXT NOT NULL, -- the configured one
    shadows       INTEGER NOT NULL,
    left_out      TEXT NOT NULL, -- JSON
    created_at    INTEGER NOT NULL,
    -- Triggers keep the rest.
    planned       INTEGER NOT NULL DEFAULT 0,
    ended         INTEGER NOT NULL DEFAULT 0,
    cancelled     INTEGER NOT NULL DEFAULT 0,
    cost_usd      REAL NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX comparisons_by_app ON comparisons (app_id);
CREATE UNIQUE INDEX comparisons_of_shadows ON comparisons (app_id, a, b, model) WHERE shadows;

-- An arm is a run that was made for a pair. It has no journey_id or batch_id, and its serial is 0,
-- which keeps it out of every list and history. In a shadow's pair, a_run may be a real run instead.
CREATE TABLE pairs (
    id            INTEGER PRIMARY KEY,
    comparison_id TEXT NOT NULL REFERENCES comparisons (id) ON DELETE CASCADE,
    journey_id    TEXT NOT NULL,
    should_fail   INTEGER NOT NULL,
    a_run         TEXT NOT NULL UNIQUE,
    b_run         TEXT NOT NULL UNIQUE,
    b_first       INTEGER NOT NULL,
    ending        INTEGER, -- its place among those that have ended
    differs       INTEGER NOT NULL DEFAULT 0, -- both runs were made, and ended differently
    -- What a real run took to review its suggestions, which no arm does.
    review_calls  INTEGER NOT NULL,
    review_tokens INTEGER NOT NULL,
    review_cost   REAL NOT NULL,
    -- These are cleared when it ends.
    options       TEXT NOT NULL, -- JSON
    sealed        BLOB,
    conditions    BLOB -- a digest of what its first run was given
) STRICT;
CREATE INDEX pairs_by_comparison ON pairs (comparison_id, id, differs);

ALTER TABLE runs ADD COLUMN review_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE open_runs ADD COLUMN pair_id INTEGER;
CREATE INDEX open_runs_by_pair ON open_runs (pair_id);
CREATE INDEX arms_by_start ON runs (app_id, started_at) WHERE serial = 0;

DROP TRIGGER count_run_in_sums;

-- +goose StatementBegin
CREATE TRIGGER count_run_in_sums INSTEAD OF INSERT ON count_run BEGIN
    INSERT INTO run_sums
    SELECT app_id, journey_id, environment, status, lower_name, NEW.sign, serial, serial FROM runs WHERE rowid = NEW.run AND serial > 0
    ON CONFLICT DO UPDATE SET runs = runs + excluded.runs,
        first = iif(runs = 0, excluded.first, min(first, excluded.first)), last = iif(runs = 0, excluded.last, max(last, excluded.last));

    INSERT INTO batch_sums
    SELECT batch_id, status, NEW.sign, NEW.sign * CAST(round(cost_usd * 1e9) AS INTEGER), coalesce(ended_at, 0)
    FROM runs WHERE rowid = NEW.run AND batch_id != ''
    ON CONFLICT DO UPDATE SET runs = runs + excluded.runs, cost = cost + excluded.cost, ended_at = max(ended_at, excluded.ended_at);

    INSERT INTO cost_sums
    SELECT app_id, started_at - started_at % 900000, NEW.sign, NEW.sign * model_calls, NEW.sign * CAST(round(cost_usd * 1e9) AS INTEGER)
    FROM runs WHERE rowid = NEW.run AND started_at IS NOT NULL
    ON CONFLICT DO UPDATE SET runs = runs + excluded.runs, model_calls = model_calls + excluded.model_calls, cost = cost + excluded.cost;
END;

CREATE TRIGGER count_new_pair AFTER INSERT ON pairs BEGIN
    UPDATE comparisons SET planned = planned + 1 WHERE id = NEW.comparison_id;
END;

CREATE TRIGGER count_ended_arm AFTER DELETE ON open_runs WHEN OLD.pair_id IS NOT NULL BEGIN
    UPDATE comparisons SET cost_usd = comparisons.cost_usd + runs.cost_usd, cancelled = cancelled OR (runs.status = 'cancelled' AND NOT shadows),
        ended = ended + NOT EXISTS (SELECT 1 FROM open_runs WHERE pair_id = OLD.pair_id)
    FROM runs WHERE runs.id = OLD.run_id AND comparisons.id = (SELECT comparison_id FROM pairs WHERE id = OLD.pair_id);

    UPDATE pairs SET ending = (SELECT ended FROM comparisons WHERE id = comparison_id), options = '{}', sealed = NULL, conditions = NULL,
        differs = (SELECT count(DISTINCT status) = 2 FROM runs WHERE runs.id IN (a_run, b_run) AND status NOT IN ('skipped', 'cancelled'))
    WHERE id = OLD.pair_id AND NOT EXISTS (SELECT 1 FROM open_runs WHERE pair_id = OLD.pair_id);
END;
-- +goose StatementEnd
