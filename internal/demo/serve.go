package demo

import (
	"fmt"
	"net"
	"net/http"
	"time"
)

// Serve starts the shop on a free port that only this machine can reach.
func Serve(options Options) (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("start the demo shop: %w", err)
	}
	server := &http.Server{Handler: Handler(options), ReadHeaderTimeout: time.Minute}
	// Should serving fail, the journeys report the shop as unreachable.
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}
