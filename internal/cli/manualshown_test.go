package cli

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"
)

var (
	shownDuration = regexp.MustCompile(`\b\d+(\.\d+)?m?s\b`)
	// varyingField is one whose value differs from run to run.
	varyingField = regexp.MustCompile(`(_ms|_at|timestamp)$`)
)

// resembles says how output that the manual shows differs from the actual one.
// Text must be whole lines of it, and JSON may leave out fields.
func resembles(language, shown, actual string) error {
	if language != "json" {
		if !matchesShown(`(?m)^`, shown, `$`, actual) {
			return fmt.Errorf("it is not in:\n%s", actual)
		}
		return nil
	}
	var want, got any
	if err := json.Unmarshal([]byte(shown), &want); err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(actual), &got); err != nil {
		return err
	}
	if path := firstDifference("$", want, got); path != "" {
		return fmt.Errorf("%s differs from:\n%s", path, actual)
	}
	return nil
}

func matchesShown(before, shown, after, actual string) bool {
	pattern := regexp.QuoteMeta(shownDuration.ReplaceAllString(strings.TrimRight(shown, "\n"), "1s"))
	return regexp.MustCompile(before + strings.ReplaceAll(pattern, "…", "(?s:.*)") + after).MatchString(shownDuration.ReplaceAllString(actual, "1s"))
}

func firstDifference(path string, want, got any) string {
	if reflect.TypeOf(want) != reflect.TypeOf(got) {
		return path
	}
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			if found := firstDifference(path+"."+key, value, got.(map[string]any)[key]); found != "" {
				return found
			}
		}
	case []any:
		if len(want) != len(got.([]any)) {
			return path
		}
		for i, value := range want {
			if found := firstDifference(fmt.Sprintf("%s[%d]", path, i), value, got.([]any)[i]); found != "" {
				return found
			}
		}
	default:
		words, isText := want.(string)
		if want != got && !varyingField.MatchString(path) && (!isText || !matchesShown("^", words, "$", got.(string))) {
			return path
		}
	}
	return ""
}
