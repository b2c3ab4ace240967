package headless

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// Order says what to install.
type Order struct {
	Source Source
	// Version has passed CheckVersion. Empty means the stable one or, with Anew, the one in use.
	Version string
	// Anew fetches a version even if it is in use already.
	Anew bool
	// Try starts a program as a browser. One that fails is not put to use.
	Try func(ctx context.Context, program string) error
	// Say is told each stage, and Progress the bytes of the archive, whose total is -1 if unknown.
	Say      func(stage string)
	Progress func(done, total int64)
}

// Install returns the copy that is then in use. After an error, or a kill, the earlier one still is.
func (f Folder) Install(ctx context.Context, order Order) (Copy, error) {
	system := runtime.GOOS + "/" + runtime.GOARCH
	platform, isBuilt := platforms[system]
	if !isBuilt {
		return Copy{}, fmt.Errorf("there is no Chrome for Testing for %s. Install the system's own Chromium", system)
	}
	lock, err := f.lock(ctx, order.Say)
	if err != nil {
		return Copy{}, fmt.Errorf("the folder %s cannot be used: %w", f, err)
	}
	defer lock.Close()
	f.sweep()
	defer f.sweep()

	current, _ := f.Current()
	if order.Anew {
		order.Version = cmp.Or(order.Version, current.Version)
	}
	version, err := order.Source.resolve(ctx, cmp.Or(order.Version, "stable"))
	if err != nil {
		return Copy{}, err
	}
	if version == current.Version && !order.Anew {
		if order.Try(ctx, current.Program) == nil {
			order.Say("Version " + version + " is installed already")
			return current, nil
		}
		order.Say("The installed copy does not work")
	}
	name := workPrefix + version + "-" + rand.Text()[:8]
	if err := f.download(ctx, order, version, platform, name); err != nil {
		return Copy{}, err
	}
	fetched := Copy{Version: version, Program: f.path(name, programName())}
	order.Say("Trying it")
	if err := order.Try(ctx, fetched.Program); err != nil {
		return Copy{}, err
	}
	return fetched, f.makeCurrent(name)
}

func (f Folder) lock(ctx context.Context, say func(string)) (*flock.Flock, error) {
	if err := os.MkdirAll(string(f), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(f.path(lockName))
	held, err := lock.TryLock()
	if err == nil && !held {
		say("Waiting for another install to end")
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	return lock, err
}

func (f Folder) download(ctx context.Context, order Order, version, platform, name string) error {
	address := order.Source.archive(version, platform)
	order.Say("Fetching " + shown(address))
	archive, err := os.Create(f.path(name + ".zip"))
	if err != nil {
		return err
	}
	err = cmp.Or(fetch(ctx, address, archive, maxArchiveSize, order.Progress), archive.Close())
	if errors.Is(err, errNotFound) {
		return fmt.Errorf("%w. The headless shell is built since version 120, and for Linux on ARM since 153. Choose another --version, or check --mirror", err)
	} else if err != nil {
		return err
	}
	if err := unpack(archive.Name(), topFolder(platform), f.path(name)); err != nil {
		return fmt.Errorf("%s cannot be unpacked: %w", shown(address), err)
	}
	return nil
}
