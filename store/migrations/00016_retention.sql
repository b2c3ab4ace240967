-- +goose Up
CREATE TABLE retention (
    id             INTEGER PRIMARY KEY CHECK (id = 1),
    limits         TEXT NOT NULL, -- JSON; null for the defaults
    -- Triggers keep these sums of kept_runs.
    runs           INTEGER NOT NULL DEFAULT 0,
    row_bytes      INTEGER NOT NULL DEFAULT 0,
    artifact_bytes INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO retention (id, limits) VALUES (1, 'null');

-- Every run that has ended, with the room that it takes.
CREATE TABLE kept_runs (
    run_id         TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    ended_at       INTEGER NOT NULL,
    row_bytes      INTEGER NOT NULL DEFAULT 0, -- 0 until a sweep has measured it
    artifact_bytes INTEGER NOT NULL DEFAULT 0,
    pruned         INTEGER NOT NULL DEFAULT 0 -- its pictures and logs were removed
) STRICT, WITHOUT ROWID;
CREATE INDEX kept_by_age        ON kept_runs (ended_at);
CREATE INDEX pictured_by_age    ON kept_runs (ended_at) WHERE artifact_bytes > 0;
CREATE INDEX unmeasured_runs    ON kept_runs (ended_at) WHERE row_bytes = 0;
CREATE INDEX batches_by_age     ON batches (created_at);
CREATE INDEX suggestions_by_run ON suggestions (advice ->> 'run_id');

-- +goose StatementBegin
CREATE TRIGGER keep_new_run AFTER INSERT ON runs WHEN NEW.status NOT IN ('queued', 'running') BEGIN
    INSERT INTO kept_runs (run_id, ended_at) VALUES (NEW.id, coalesce(NEW.ended_at, unixepoch() * 1000));
END;
CREATE TRIGGER keep_ended_run AFTER UPDATE OF status ON runs WHEN NEW.status NOT IN ('queued', 'running') BEGIN
    INSERT INTO kept_runs (run_id, ended_at) VALUES (NEW.id, coalesce(NEW.ended_at, unixepoch() * 1000)) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER count_kept_run AFTER INSERT ON kept_runs BEGIN UPDATE retention SET runs = runs + 1; END;
CREATE TRIGGER count_measured_run AFTER UPDATE ON kept_runs BEGIN
    UPDATE retention SET row_bytes = row_bytes + NEW.row_bytes - OLD.row_bytes, artifact_bytes = artifact_bytes + NEW.artifact_bytes - OLD.artifact_bytes;
END;
CREATE TRIGGER discount_kept_run AFTER DELETE ON kept_runs BEGIN
    UPDATE retention SET runs = runs - 1, row_bytes = row_bytes - OLD.row_bytes, artifact_bytes = artifact_bytes - OLD.artifact_bytes;
END;
-- +goose StatementEnd

INSERT INTO kept_runs (run_id, ended_at)
SELECT id, coalesce(ended_at, started_at, unixepoch() * 1000) FROM runs WHERE status NOT IN ('queued', 'running');
