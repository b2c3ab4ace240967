-- +goose Up
CREATE TABLE mail (
    id            INTEGER PRIMARY KEY CHECK (id = 1),
    server        TEXT NOT NULL, -- JSON
    sealed        BLOB -- its password
) STRICT;
INSERT INTO mail (id, server) VALUES (1, '{}');

-- What signs the webhooks of a suite that name no secret.
CREATE TABLE signing_secrets (
    suite_id      TEXT PRIMARY KEY REFERENCES suites (id) ON DELETE CASCADE,
    sealed        BLOB NOT NULL
) STRICT;

-- The batches of suites whose end has yet to be looked at. A batch enters as it is
-- stored, so that it is found however it ends, and leaves as its deliveries are made.
CREATE TABLE awaited_batches (
    batch_id      TEXT PRIMARY KEY REFERENCES batches (id) ON DELETE CASCADE,
    suite_id      TEXT NOT NULL REFERENCES suites (id) ON DELETE CASCADE,
    notifies      INTEGER NOT NULL -- whether the suite had notifications when it began
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER await_new_batch AFTER INSERT ON batches WHEN NEW.suite_id != '' BEGIN
    INSERT INTO awaited_batches SELECT NEW.id, id, fields -> '$.notify[0]' IS NOT NULL FROM suites WHERE id = NEW.suite_id;
END;

-- A schedule that again cannot start counts its last batch once more.
CREATE TRIGGER await_repeated_batch AFTER UPDATE OF times ON batches WHEN NEW.status != 'skipped' BEGIN
    INSERT OR REPLACE INTO awaited_batches SELECT NEW.id, id, fields -> '$.notify[0]' IS NOT NULL FROM suites WHERE id = NEW.suite_id;
END;
-- +goose StatementEnd

-- How a suite last ended in an environment. It outlives that batch.
CREATE TABLE suite_standings (
    suite_id      TEXT NOT NULL REFERENCES suites (id) ON DELETE CASCADE,
    environment   TEXT NOT NULL,
    status        TEXT NOT NULL,
    failing       TEXT NOT NULL, -- JSON, the ids of journeys
    PRIMARY KEY (suite_id, environment)
) STRICT;

CREATE TABLE messages (
    id            TEXT PRIMARY KEY,
    suite_id      TEXT NOT NULL REFERENCES suites (id) ON DELETE CASCADE,
    batch_id      TEXT REFERENCES batches (id) ON DELETE CASCADE, -- NULL for a test
    subject       TEXT NOT NULL,
    report        TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX messages_by_suite ON messages (suite_id);
CREATE INDEX messages_by_batch ON messages (batch_id);

CREATE TABLE deliveries (
    serial        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    message_id    TEXT NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    channel       TEXT NOT NULL,
    recipient     TEXT NOT NULL,
    state         TEXT NOT NULL,
    attempts      INTEGER NOT NULL DEFAULT 0,
    error         TEXT NOT NULL DEFAULT '',
    queued_at     INTEGER NOT NULL,
    next_at       INTEGER,
    ended_at      INTEGER
) STRICT;
CREATE INDEX deliveries_by_message ON deliveries (message_id);
CREATE INDEX deliveries_by_state ON deliveries (state, next_at);
