package transfer

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"approxima/internal/project"
)

func FuzzSums(f *testing.F) {
	f.Add("journeys/a \"b\".yaml", "staging", "<<<<<<< ours\nfile \"a\" 1f\r\n")
	f.Fuzz(func(t *testing.T, name, environment, text string) {
		if _, err := parseSums([]byte(text)); err != nil && !strings.HasPrefix(err.Error(), SumsName+":") {
			t.Fatalf("%q gives %v", text, err)
		}
		variable, file := key{variableKind, name, environment}, key{kind: fileKind, name: name}
		written := renderSums(map[key]item{variable: {version: "1f"}, file: {version: "2e"}})
		read, err := parseSums(written)
		if err != nil || !reflect.DeepEqual(read, sums{variable.String(): "1f", file.String(): "2e"}) || !slices.Equal(project.ExportedUploads(written), []string{name}) {
			t.Fatalf("%q reads as %q, %v", written, read, err)
		}
	})
}
