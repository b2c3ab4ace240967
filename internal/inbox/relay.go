package inbox

import (
	"errors"
)

// Relay is another process, which runs the catcher and knows of the runs on all machines.
type Relay interface {
	// Mailbox is its catcher.
	Mailbox
	// Expect is Watch.Expect, among all runs that it knows of.
	Expect(address, recipient string) (isAlone bool, err error)
}

// Caught finds the catcher that this process runs at an address.
func Caught(address string) (Mailbox, error) {
	found, _ := catchers.Load(address)
	if catcher, isListening := found.(Mailbox); isListening {
		return catcher, nil
	}
	return nil, errors.New("there is no inbox. Start Approxima with --inbox 127.0.0.1:1025 and have the app send its mail there, or give the step an IMAP inbox")
}

// Proxy stands for a watch in another process. It can only Expect and Close.
func Proxy(address string) *Watch {
	w := newWatch(address, nil)
	w.register()
	return w
}
