// Release builds Approxima's archives and their checksums. Run it at the root of the repository.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const allTargets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

var (
	targetPattern  = regexp.MustCompile(`^[a-z0-9]+/[a-z0-9]+$`)
	versionPattern = regexp.MustCompile(`^\w[\w.+-]*$`)
)

func main() {
	log.SetFlags(0)
	targets := flag.String("targets", "", "`SYSTEM/PROCESSOR` pairs, with spaces or commas (default: "+allTargets+")")
	version := flag.String("version", "", "the `VERSION` to stamp in (default: what git describe says)")
	folder := flag.String("out", "dist", "`DIR` for the archives")
	flag.Parse()
	if err := release(*targets, *version, *folder); err != nil {
		log.Fatal("error: ", err)
	}
}

func release(typed, version, folder string) error {
	targets := strings.Fields(strings.ReplaceAll(typed, ",", " "))
	if len(targets) == 0 {
		targets = strings.Fields(allTargets)
	}
	for _, target := range targets {
		if !targetPattern.MatchString(target) {
			return fmt.Errorf("%q is no target. Choose among %s", target, allTargets)
		}
	}
	if version == "" {
		described, err := output(exec.Command("git", "describe", "--tags", "--always", "--dirty"))
		if err != nil {
			return fmt.Errorf("%w. Outside a clone, name the version", err)
		}
		version = described
	}
	if !versionPattern.MatchString(version) {
		return fmt.Errorf("%q cannot be part of a file's name. Write a version like v1.2.0", version)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, target := range targets {
		log.Println("Building", version, "for", target)
		if err := build(target, version, folder); err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
	}
	return writeChecksums(folder, version)
}

func build(target, version, folder string) error {
	system, processor, _ := strings.Cut(target, "/")
	goFor := func(arguments ...string) (string, error) {
		command := exec.Command("go", arguments...)
		command.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0")
		return output(command)
	}
	staging, err := os.MkdirTemp("", "approxima-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	name := fmt.Sprintf("approxima_%s_%s_%s", version, system, processor)
	contents := filepath.Join(staging, name)
	notices, err := gatherNotices(goFor)
	if err != nil {
		return err
	}
	if err := stageTexts(contents, notices); err != nil {
		return err
	}
	// Given a folder, go names the program as its system wants.
	if _, err := goFor("build", "-trimpath", "-ldflags=-s -w -X approxima/internal/cli.release="+version, "-o", contents, "."); err != nil {
		return err
	}
	if system == "windows" {
		return pack(filepath.Join(folder, name+".zip"), os.DirFS(staging), writeZip)
	}
	return pack(filepath.Join(folder, name+".tar.gz"), os.DirFS(staging), writeTar)
}

// stageTexts includes the manual, to which the README links.
func stageTexts(contents, notices string) error {
	if err := os.CopyFS(filepath.Join(contents, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	sources, _ := filepath.Glob(filepath.Join(contents, "docs", "*.go")) // The pattern is sound.
	for _, source := range sources {
		if err := os.Remove(source); err != nil {
			return err
		}
	}
	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(contents, name), text, 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(contents, "THIRD-PARTY-NOTICES.txt"), []byte(notices), 0o644)
}

// writeChecksums covers all of the version's archives, so that targets can be built one at a time.
func writeChecksums(folder, version string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "approxima_"+version+"_") || entry.IsDir() {
			continue
		}
		archive, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), entry.Name())
	}
	fmt.Print(sums.String())
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

func output(command *exec.Cmd) (string, error) {
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", strings.Join(command.Args[:2], " "), err)
	}
	return strings.TrimSpace(string(printed)), nil
}
