package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// release is stamped in by scripts/release.
var release string

// version is otherwise what Go makes of the commit and its tag.
func version() string {
	var built string
	if info, known := debug.ReadBuildInfo(); known {
		built = info.Main.Version
	}
	return cmp.Or(release, built, "(devel)")
}

func versionLine() string {
	return fmt.Sprintf("approxima version %s %s/%s", version(), runtime.GOOS, runtime.GOARCH)
}
