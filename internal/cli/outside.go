package cli

import (
	_ "approxima/internal/database/drivers" // For sql steps.
	"approxima/internal/inbox"
	_ "approxima/internal/inbox/imap" // For email steps.
	"approxima/internal/journey"
)

// catchMail listens on each of the addresses once. It returns what ends that.
func catchMail(addresses ...string) (func(), error) {
	catchers := map[string]*inbox.Catcher{}
	stop := func() {
		for _, catcher := range catchers {
			catcher.Close()
		}
	}
	for _, address := range addresses {
		if address == "" || catchers[address] != nil {
			continue
		}
		catcher, err := inbox.Listen(address)
		if err != nil {
			stop()
			return nil, err
		}
		catchers[address] = catcher
	}
	return stop, nil
}

// inboxesOf includes those of jobs that read no mail, since their app may fail if it cannot send any.
func inboxesOf(jobs []journey.Job) []string {
	addresses := make([]string, len(jobs))
	for i, job := range jobs {
		addresses[i] = job.Inbox
	}
	return addresses
}
