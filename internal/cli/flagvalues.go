package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// refuseEmpty keeps an unset shell variable from standing for a flag's default.
func refuseEmpty(flags *pflag.FlagSet, names ...string) error {
	var faults []error
	for _, name := range names {
		if flags.Changed(name) && strings.TrimSpace(flags.Lookup(name).Value.String()) == "" {
			faults = append(faults, fmt.Errorf("--%s is empty. Give it a value, or leave it out", name))
		}
	}
	return errors.Join(faults...)
}

func parseFlag[T any](name, typed string, parse func(string) (T, error), value *T) (err error) {
	if *value, err = parse(typed); err != nil {
		return fmt.Errorf("--%s %w", name, err)
	}
	return nil
}

func checkTime(flag string, given time.Duration) error {
	if given <= 0 || given > maxTimeout {
		return fmt.Errorf("--%s %s is out of range. Give a time above zero and up to 1h, such as 10s", flag, given)
	}
	return nil
}

func commaLists(lists []string) []string {
	var items []string
	for _, list := range lists {
		for item := range strings.SplitSeq(list, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}
