package catalog

import (
	"net/netip"
	"strings"
)

// Loopback reports whether a name or an address, with no port, can only mean this machine.
func Loopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}
