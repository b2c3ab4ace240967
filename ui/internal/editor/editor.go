// Package editor serves the editor of journeys and skills, and their history.
package editor

import "approxima/ui/internal/view"

// Register adds its pages.
func Register(pages *view.Router) {}
