package database

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// fileAddress is the URI with which SQLite opens a file and never creates it.
func fileAddress(path, folder string) (*url.URL, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("there is no such SQLite file. Write its address like sqlite:data/app.db, from the project's folder")
	}
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=rw&_pragma=busy_timeout(5000)"}, nil
}

// IsFile reports whether an address is of a file on this machine.
func IsFile(written string) bool {
	scheme, _, found := strings.Cut(strings.TrimSpace(written), ":")
	return found && strings.EqualFold(scheme, "sqlite")
}
