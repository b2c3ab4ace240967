-- +goose Up
-- Most changes to a running run, such as that of its duration at each step, leave its sums as they are.
DROP TRIGGER discount_changed_run;
DROP TRIGGER count_changed_run;

-- +goose StatementBegin
CREATE TRIGGER discount_changed_run
BEFORE UPDATE OF app_id, journey_id, environment, status, lower_name, serial, batch_id, started_at, ended_at, model_calls, cost_usd ON runs
BEGIN INSERT INTO count_run VALUES (OLD.rowid, -1); END;
CREATE TRIGGER count_changed_run
AFTER UPDATE OF app_id, journey_id, environment, status, lower_name, serial, batch_id, started_at, ended_at, model_calls, cost_usd ON runs
BEGIN INSERT INTO count_run VALUES (NEW.rowid, 1); END;
-- +goose StatementEnd
