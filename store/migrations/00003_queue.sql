-- +goose Up
CREATE TABLE batches (
    serial        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    app_id        TEXT NOT NULL,
    suite_id      TEXT NOT NULL,
    name          TEXT NOT NULL,
    triggered_by  TEXT NOT NULL,
    options       TEXT NOT NULL, -- JSON
    sealed        BLOB, -- the request's values for secrets, encrypted
    status        TEXT NOT NULL, -- counts only for a batch with no runs
    reason        TEXT NOT NULL,
    times         INTEGER NOT NULL DEFAULT 1, -- how many like it in a row a batch with no runs stands for
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX batches_by_app ON batches (app_id);
CREATE INDEX batches_by_suite ON batches (suite_id);

-- serial is the order of arrival. Unlike the rowid, it can stand in the middle of an index.
ALTER TABLE runs ADD COLUMN serial      INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN lower_name  TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN left_out    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN should_fail INTEGER NOT NULL DEFAULT 0;
-- A run of the command line leaves these empty.
ALTER TABLE runs ADD COLUMN app_id      TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN journey_id  TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN revision    INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN batch_id    TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN environment TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN queued_at   INTEGER;
ALTER TABLE runs ADD COLUMN ended_at    INTEGER;
UPDATE runs SET serial = rowid, lower_name = lower(name);

-- Each holds all that a list is filtered by, so that only the rows of one page are read.
CREATE INDEX runs_by_serial  ON runs (serial, status, environment, lower_name);
CREATE INDEX runs_by_app     ON runs (app_id, serial, status, environment, lower_name);
CREATE INDEX runs_by_journey ON runs (journey_id, serial, status, environment, lower_name);
CREATE INDEX runs_by_batch   ON runs (batch_id, serial);
CREATE INDEX local_passes    ON runs (file, name, serial) WHERE app_id = '' AND status = 'passed';

-- The runs that have yet to end, each with the journey that it will run.
CREATE TABLE open_runs (
    run_id        TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    journey       TEXT NOT NULL -- JSON, with its skills expanded
) STRICT;

-- Triggers keep the sums below, so that no page has to count runs.
-- Costs are whole billionths of a dollar, which can be taken back exactly.
CREATE TABLE run_sums (
    app_id        TEXT NOT NULL,
    journey_id    TEXT NOT NULL,
    environment   TEXT NOT NULL,
    status        TEXT NOT NULL,
    lower_name    TEXT NOT NULL,
    runs          INTEGER NOT NULL,
    first         INTEGER NOT NULL, -- their serials lie between these two, which spares most of a search
    last          INTEGER NOT NULL,
    PRIMARY KEY (app_id, journey_id, environment, status, lower_name)
) STRICT, WITHOUT ROWID;

CREATE TABLE batch_sums (
    batch_id      TEXT NOT NULL,
    status        TEXT NOT NULL,
    runs          INTEGER NOT NULL,
    cost          INTEGER NOT NULL,
    ended_at      INTEGER NOT NULL,
    PRIMARY KEY (batch_id, status)
) STRICT, WITHOUT ROWID;
CREATE INDEX open_batches ON batch_sums (batch_id) WHERE status IN ('queued', 'running') AND runs > 0;

-- Every time zone's days begin on a quarter of an hour.
CREATE TABLE cost_sums (
    app_id        TEXT NOT NULL,
    quarter       INTEGER NOT NULL, -- when it begins, in Unix milliseconds
    runs          INTEGER NOT NULL,
    model_calls   INTEGER NOT NULL,
    cost          INTEGER NOT NULL,
    PRIMARY KEY (app_id, quarter)
) STRICT, WITHOUT ROWID;

-- SQLite has no procedures. A row inserted here adds a run to the sums (sign 1) or takes it out (-1).
CREATE VIEW count_run (run, sign) AS SELECT 0, 0 WHERE false;

-- +goose StatementBegin
CREATE TRIGGER count_run_in_sums INSTEAD OF INSERT ON count_run BEGIN
    INSERT INTO run_sums
    SELECT app_id, journey_id, environment, status, lower_name, NEW.sign, serial, serial FROM runs WHERE rowid = NEW.run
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
CREATE TRIGGER count_new_run AFTER INSERT ON runs BEGIN INSERT INTO count_run VALUES (NEW.rowid, 1); END;
CREATE TRIGGER discount_changed_run BEFORE UPDATE ON runs BEGIN INSERT INTO count_run VALUES (OLD.rowid, -1); END;
CREATE TRIGGER count_changed_run AFTER UPDATE ON runs BEGIN INSERT INTO count_run VALUES (NEW.rowid, 1); END;
CREATE TRIGGER discount_deleted_run BEFORE DELETE ON runs BEGIN INSERT INTO count_run VALUES (OLD.rowid, -1); END;
-- +goose StatementEnd

INSERT INTO count_run SELECT rowid, 1 FROM runs;
