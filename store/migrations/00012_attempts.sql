-- +goose Up
ALTER TABLE runs ADD COLUMN quarantined INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN repetition  INTEGER NOT NULL DEFAULT 0; -- from 1, where journeys are repeated
ALTER TABLE runs ADD COLUMN attempt     INTEGER NOT NULL DEFAULT 0; -- from 2, for a retry
ALTER TABLE runs ADD COLUMN retry_of    TEXT NOT NULL DEFAULT ''; -- the first attempt
ALTER TABLE runs ADD COLUMN preview_url TEXT NOT NULL DEFAULT ''; -- its batch's address, if that is not the environment's
UPDATE runs SET preview_url = options ->> 'url' FROM batches WHERE batches.id = batch_id AND options ->> 'url' IS NOT NULL;

CREATE INDEX retries          ON runs (retry_of) WHERE retry_of != '';
CREATE INDEX preview_runs     ON runs (journey_id, preview_url, serial) WHERE preview_url != '';
-- The runs that keep a batch's verdict from being read off its sums.
CREATE INDEX exceptional_runs ON runs (batch_id) WHERE quarantined OR retry_of != '';

ALTER TABLE batches ADD COLUMN partial INTEGER NOT NULL DEFAULT 0; -- it has only some of its suite's journeys

-- The journey files whose last run did not pass, or did not end.
CREATE TABLE unsettled_files (
    file          TEXT PRIMARY KEY, -- as recordings name it
    conditions    TEXT NOT NULL -- as whom and where it ran
) STRICT, WITHOUT ROWID;
