//go:build services

package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestServiceTheManualsExamples(t *testing.T) {
	runExamples(t, manualScripts+"/services", scriptCommands{
		// "s3" sets $S3 to an S3 server with the bucket "pictures", and $S3_KEY and $S3_SECRET to its key.
		"s3": func(ts *testscript.TestScript, _ bool, _ []string) {
			s3 := newSeaweed(machine{T: t, folder: t.TempDir()})
			ts.Setenv("S3", "http://"+s3.address)
			ts.Setenv("S3_KEY", seaweedKey)
			ts.Setenv("S3_SECRET", seaweedSecret)
		},
	})
}
