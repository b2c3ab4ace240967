-- +goose Up
ALTER TABLE apps ADD COLUMN worker_label TEXT NOT NULL DEFAULT '';
