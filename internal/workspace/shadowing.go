package workspace

import (
	"context"
	"errors"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

const maxDailyCapUSD = 10_000

// Shadowing reads an app's settings, with today's spend and what stands in the way.
func (w *Workspace) Shadowing(ctx context.Context, appID string) (catalog.Shadowing, error) {
	return viewing(ctx, w, func(w *Workspace) (settings catalog.Shadowing, err error) {
		if _, err := w.App(ctx, appID); err != nil {
			return settings, err
		}
		now := w.options.Now()
		year, month, day := now.Date()
		if settings, err = w.store.Shadowing(ctx, appID, time.Date(year, month, day, 0, 0, 0, 0, now.Location())); err != nil {
			return settings, err
		}
		_, err = w.Rivals(ctx, "", "")
		if refused, is := errors.AsType[catalog.Refused](err); is {
			settings.Obstacle, err = string(refused), nil
		} else if w.options.Defaults.Mode == journey.ModeOffline {
			settings.Obstacle = "The server was started in the mode offline, in which no agent is called."
		}
		return settings, err
	})
}

// ChangeShadowing saves what change makes of an app's settings.
func (w *Workspace) ChangeShadowing(ctx context.Context, appID string, change func(*catalog.Shadowing)) (catalog.Shadowing, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.Shadowing, error) {
		settings, err := w.Shadowing(ctx, appID)
		if err != nil {
			return settings, err
		}
		change(&settings)
		f := faults{}
		if settings.Percent < 1 || settings.Percent > 100 {
			f.add("percent", "Give a share from 1 to 100 percent.")
		}
		if settings.DailyCapUSD <= 0 || settings.DailyCapUSD > maxDailyCapUSD {
			f.add("daily_cap_usd", "Give a cap above 0 and up to %d dollars.", maxDailyCapUSD)
		}
		if err := f.err(); err != nil {
			return settings, err
		}
		if err := w.store.PutShadowing(ctx, appID, settings); err != nil {
			return settings, err
		}
		return w.Shadowing(ctx, appID)
	})
}
