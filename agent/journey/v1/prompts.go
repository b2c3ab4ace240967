// Package v1 holds the prompts of the first journey agent.
package v1

import "embed"

// Files are the prompts: system.md for the agent that does a step, judge.md for
// the one that looks at a screenshot, and audit.md for the one that reads its checks.
//
//go:embed *.md
var Files embed.FS
