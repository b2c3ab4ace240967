// Package watch serves the pages of runs and batches, live and finished.
package watch

import "approxima/ui/internal/view"

// Register adds its pages.
func Register(pages *view.Router) {}
