package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"time"
)

// pack removes an archive that it could not finish.
func pack(name string, contents fs.FS, write func(io.Writer, fs.FS) error) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	if err := errors.Join(write(file, contents), file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

func writeZip(w io.Writer, contents fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(contents), archive.Close())
}

// writeTar does without AddFS, which would record the builder's user and umask.
func writeTar(w io.Writer, contents fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	err := fs.WalkDir(contents, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(contents, name)
		if err != nil {
			return err
		}
		header := &tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644, ModTime: time.Now().Truncate(time.Second)}
		if path.Base(name) == "approxima" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err = archive.Write(content)
		return err
	})
	return errors.Join(err, archive.Close(), compressed.Close())
}
