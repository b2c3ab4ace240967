package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

func variableOf(flag string) string {
	return "APPROXIMA_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// applyEnvironment reads each flag's APPROXIMA_* variable, but for those named
// in except. A flag that was typed wins. A repeatable one adds to its variable,
// which holds one value a line, so that one more --secret unmasks no other.
func applyEnvironment(flags *pflag.FlagSet, except ...string) error {
	var faults []error
	flags.VisitAll(func(flag *pflag.Flag) {
		name := variableOf(flag.Name)
		value := os.Getenv(name)
		if value == "" || flag.Name == "help" || slices.Contains(except, flag.Name) {
			return
		}
		var err error
		if list, repeatable := flag.Value.(pflag.SliceValue); repeatable {
			lines := strings.FieldsFunc(value, func(c rune) bool { return c == '\n' || c == '\r' })
			err = list.Replace(append(lines, list.GetSlice()...))
		} else if !flag.Changed {
			err = flag.Value.Set(value)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s is not a valid value of --%s: %w", name, flag.Name, err))
		}
	})
	return errors.Join(faults...)
}

// isGiven reports whether a flag was typed, or its variable is set.
func isGiven(flags *pflag.FlagSet, name string) bool {
	return flags.Changed(name) || os.Getenv(variableOf(name)) != ""
}
