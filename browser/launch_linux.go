package browser

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithParent also ends a browser that is too stuck to notice its closed pipes.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// sharedMemoryFlags move the browser's shared memory to files on disk, which are slower,
// where /dev/shm is as small as a container's and would crash its tabs.
func sharedMemoryFlags() []string {
	const enough = 2 << 30
	var space unix.Statfs_t
	if unix.Statfs("/dev/shm", &space) != nil || space.Bavail*uint64(space.Bsize) < enough || unix.Access("/dev/shm", unix.W_OK) != nil {
		return []string{"--disable-dev-shm-usage"}
	}
	return nil
}
