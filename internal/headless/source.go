package headless

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const maxListSize = 1 << 20

var (
	fullVersion = regexp.MustCompile(`^\d{1,4}(\.\d{1,5}){3}$`)
	milestone   = regexp.MustCompile(`^\d{1,4}$`)
)

// Channels are the names that stand for their latest version.
var Channels = []string{"stable", "beta", "dev", "canary"}

// platforms has Chrome for Testing's name for each system. Windows on ARM emulates the x64 build.
var platforms = map[string]string{
	"linux/amd64": "linux64", "linux/arm64": "linux-arm64",
	"darwin/amd64": "mac-x64", "darwin/arm64": "mac-arm64",
	"windows/amd64": "win64", "windows/arm64": "win64", "windows/386": "win32",
}

// Source is where the lists of versions and the archives are.
type Source struct{ lists, archives *url.URL }

// Google is Chrome for Testing's own source.
var Google = Source{
	lists:    &url.URL{Scheme: "https", Host: "googlechromelabs.github.io", Path: "/chrome-for-testing"},
	archives: &url.URL{Scheme: "https", Host: "storage.googleapis.com", Path: "/chrome-for-testing-public"},
}

// Mirror is a source with both under one address. Its error does not repeat the address, which may hold a password.
func Mirror(address string) (Source, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" || strings.ContainsAny(address, "?#") {
		return Source{}, errors.New("is not an http or https address with no query, such as https://mirror.example.com/chrome-for-testing")
	}
	return Source{lists: base, archives: base}, nil
}

// CheckVersion refuses what is no channel, milestone or full version.
func CheckVersion(wanted string) error {
	if fullVersion.MatchString(wanted) || milestone.MatchString(wanted) || slices.Contains(Channels, strings.ToLower(wanted)) {
		return nil
	}
	return fmt.Errorf("%q is no version. Write one like 153.0.8010.47, a milestone like 153, or %s", wanted, strings.Join(Channels, ", "))
}

// resolve reads the lists that have no addresses, since a mirror's copy of the others would lead back to Google.
func (s Source) resolve(ctx context.Context, wanted string) (string, error) {
	if fullVersion.MatchString(wanted) {
		return wanted, nil
	}
	address := s.lists.JoinPath("last-known-good-versions.json")
	if milestone.MatchString(wanted) {
		address = s.lists.JoinPath("latest-versions-per-milestone.json")
	}
	var text bytes.Buffer
	if err := fetch(ctx, address, &text, maxListSize, nil); errors.Is(err, errNotFound) {
		return "", fmt.Errorf("%w. A full version needs no list: give one with --version", err)
	} else if err != nil {
		return "", err
	}
	var list struct {
		Channels, Milestones map[string]struct{ Version string }
	}
	if json.Unmarshal(text.Bytes(), &list) != nil {
		return "", fmt.Errorf("%s is not a list of versions. A proxy or a sign-in page may have answered in its place", shown(address))
	}
	version := list.Milestones[wanted].Version
	for name, channel := range list.Channels {
		if strings.EqualFold(name, wanted) {
			version = channel.Version
		}
	}
	// The version becomes part of a path.
	if !fullVersion.MatchString(version) {
		return "", fmt.Errorf("%s has no version for %s. Choose another with --version", shown(address), wanted)
	}
	return version, nil
}

func (s Source) archive(version, platform string) *url.URL {
	return s.archives.JoinPath(version, platform, topFolder(platform)+".zip")
}

// topFolder is the name of an archive, and of the one folder in it.
func topFolder(platform string) string { return product + "-" + platform }
