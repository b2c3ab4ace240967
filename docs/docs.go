// Package docs holds the manual, so that coding assistants can read it through approxima mcp.
package docs

import "embed"

// Pages are the manual's Markdown files.
//
//go:embed *.md
var Pages embed.FS
