package doctor

import (
	"context"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	unloadable = regexp.MustCompile(`error while loading shared libraries: ([\w.+-]+): cannot open`)
	notFound   = regexp.MustCompile(`([\w.+-]+) => not found`)
)

// debianPackages hold the libraries that a browser needs and a small system lacks.
var debianPackages = map[string]string{
	"libnss3": "libnss3", "libnssutil3": "libnss3", "libsmime3": "libnss3", "libnspr4": "libnspr4",
	"libglib-2.0": "libglib2.0-0", "libgobject-2.0": "libglib2.0-0", "libgio-2.0": "libglib2.0-0",
	"libatk-1.0": "libatk1.0-0", "libatk-bridge-2.0": "libatk-bridge2.0-0", "libatspi": "libatspi2.0-0",
	"libX11": "libx11-6", "libXcomposite": "libxcomposite1", "libXdamage": "libxdamage1", "libXext": "libxext6",
	"libXfixes": "libxfixes3", "libXrandr": "libxrandr2", "libxcb": "libxcb1", "libxkbcommon": "libxkbcommon0",
	"libgbm": "libgbm1", "libdrm": "libdrm2", "libasound": "libasound2", "libdbus-1": "libdbus-1-3", "libexpat": "libexpat1",
	"libudev": "libudev1", "libcups": "libcups2", "libcairo": "libcairo2", "libpango-1.0": "libpango-1.0-0",
}

// missingLibraries asks ldd for the rest, since the loader names only the first.
func missingLibraries(ctx context.Context, program, said string) []string {
	first := unloadable.FindStringSubmatch(said)
	if first == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	listing, _ := exec.CommandContext(ctx, "ldd", program).Output() // It fails for a wrapper script.
	missing := []string{first[1]}
	for _, match := range notFound.FindAllStringSubmatch(string(listing), -1) {
		missing = append(missing, match[1])
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

// installing uses apt-get satisfy, which also finds the packages that newer releases have renamed.
func installing(libraries []string) string {
	const anywhere = "Install the system's own Chromium, which brings them"
	var packages []string
	for _, library := range libraries {
		name, _, _ := strings.Cut(library, ".so")
		holder, known := debianPackages[name]
		if !known {
			return anywhere
		}
		packages = append(packages, holder)
	}
	slices.Sort(packages)
	return anywhere + ". Or, on Debian and Ubuntu: sudo apt-get satisfy " + strings.Join(slices.Compact(packages), " ")
}
