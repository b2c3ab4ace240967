// Package static holds the dashboard's styles and scripts.
package static

import "embed"

// Files are served under /static/.
//
//go:embed *.css *.js *.svg
var Files embed.FS
