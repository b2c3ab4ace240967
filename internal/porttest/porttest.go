// Package porttest finds ports for tests that start, and restart, other programs' servers.
package porttest

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync/atomic"
)

// Systems hand out the ports from 32768 up by themselves, so any connection might take one
// of those before its server has started.
const first, count = 20000, 12000

var (
	// Packages are tested side by side, so each begins elsewhere.
	offset = rand.Int64N(count)
	asked  atomic.Int64
)

// Spare is a loopback port that is free, and that this process has not been given before.
func Spare() string {
	for range count {
		port := strconv.FormatInt(first+(offset+asked.Add(1))%count, 10)
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil && listener.Close() == nil {
			return port
		}
	}
	panic("no loopback port is free")
}
