// Package manage serves the pages of apps: the overview, lists, variables, suites and settings.
package manage

import "approxima/ui/internal/view"

// Register adds its pages.
func Register(pages *view.Router) {}
