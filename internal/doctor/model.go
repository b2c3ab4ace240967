package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/workspace"
)

const modelPatience = 45 * time.Second

// Model checks the model of the flags and the environment, with one call of a few tokens.
func Model(ctx context.Context, config llm.Config, mode journey.Mode) Findings {
	if mode == journey.ModeOffline {
		return Findings{fine("--mode offline calls none")}
	}
	config.NoRetries = true
	model, err := llm.New(config)
	switch {
	case errors.Is(err, llm.ErrNoModel) && config.BaseURL != "":
		return Findings{fault("--model-url names a server but no model", "Add --model local/NAME")}
	case errors.Is(err, llm.ErrNoModel) && mode != journey.ModeModel:
		none := fine("None is configured. Literal and recorded steps need none")
		none.Details = []string{"For other steps, set OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY, or pass --model."}
		return Findings{none}
	case err != nil:
		return Findings{fault(err.Error(), "")}
	}
	ctx, cancel := context.WithTimeout(ctx, modelPatience)
	defer cancel()
	began := time.Now()
	_, err = model.Start("Answer in one word.", nil).Send(ctx, llm.Input{Parts: []llm.Part{{Text: "Say OK."}}})
	switch {
	case err == nil:
		return Findings{fine("%s was reached, gave access and answered in %s", model.Name(), time.Since(began).Round(time.Millisecond))}
	case ctx.Err() != nil:
		return Findings{fault(fmt.Sprintf("%s did not answer within %s", model.Name(), modelPatience), "Check --model-url and HTTPS_PROXY, or try again once the model has loaded")}
	}
	// A provider's error ends with its mend.
	return Findings{fault(err.Error(), "")}
}

// SavedModel checks the model of the dashboard's settings, if they have one.
func SavedModel(ctx context.Context, w *workspace.Workspace) Findings {
	state, err := w.ModelState(ctx)
	if err == nil && state.Model == "" {
		return nil
	}
	if err == nil {
		_, err = w.TryModel(ctx, state.ModelSettings)
	}
	if err != nil {
		return Findings{fault("The dashboard's model cannot be used. "+err.Error(), "Change it under Settings in the dashboard")}
	}
	return Findings{fine("The dashboard's model, %s, answered", state.InUse)}
}
