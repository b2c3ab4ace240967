package journey

import (
	"fmt"
	"net/url"
	"strings"
)

// AddressOf puts a path under the base URL, whose own path it keeps.
func AddressOf(base, path string) (string, error) {
	// A path is often typed with spaces or a percent sign, which the browser copes with and url.Parse does not.
	if scheme, _, found := strings.Cut(path, "://"); found && !strings.ContainsAny(scheme, "/?#") {
		return path, nil
	}
	if base == "" {
		return "", fmt.Errorf("%s needs a base URL: give one with --url", Quote(path))
	}
	root, err := url.Parse(base)
	if err != nil || path == "" {
		return base, err
	}
	root.RawQuery, root.Fragment = "", ""
	if strings.HasPrefix(path, "?") || strings.HasPrefix(path, "#") {
		return root.String() + path, nil
	}
	if rest := WithoutBasePath(root, path); rest != path {
		return strings.TrimSuffix(root.String(), "/") + rest, nil
	}
	return strings.TrimSuffix(root.String(), "/") + "/" + strings.TrimPrefix(path, "/"), nil
}

// WithoutBasePath cuts the base URL's own path from one that begins with it, as one copied from the address bar does.
func WithoutBasePath(base *url.URL, path string) string {
	for _, own := range []string{base.Path, base.EscapedPath()} {
		if rest, found := strings.CutPrefix(path, strings.TrimSuffix(own, "/")); found && (rest == "" || strings.ContainsRune("/?#", rune(rest[0]))) {
			return rest
		}
	}
	return path
}

// PathOf undoes AddressOf, so that a recording serves on another host too. An address that is not under base stays whole.
func PathOf(base, address string) string {
	base = strings.TrimSuffix(base, "/")
	rest, isOwn := strings.CutPrefix(address, base)
	root, err := url.Parse(base)
	switch {
	case !isOwn || base == "" || err != nil || rest != "" && !strings.ContainsRune("/?#", rune(rest[0])):
		return address
	case rest == "":
		return "/"
	case root.Path != "" && rest[0] != '/', WithoutBasePath(root, rest) != rest:
		// Without the base's path it would gain a slash before its query, or lose that path where it has it twice.
		return root.EscapedPath() + rest
	}
	return "/" + strings.TrimPrefix(rest, "/")
}
