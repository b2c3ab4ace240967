package workspace

import (
	"fmt"

	"approxima/internal/catalog"
)

// MaxFileSize is the most bytes of one file to upload.
const MaxFileSize = 20 << 20

const (
	maxApps       = 500
	maxNameLength = 200
	maxURLLength  = 2000
	maxValueSize  = 64 << 10
	maxPathLength = 255

	// These are per app.
	maxEnvironments = 100
	maxHosts        = 200
	maxEntries      = 20_000 // of each kind
	maxVariables    = 1000
	maxCredentials  = 200
	maxSuites       = 200
	maxTags         = 200
	maxFiles        = 1000
	maxFilesSize    = 200 << 20
)

func tooMany(limit int, plural string) error {
	return catalog.Refused(fmt.Sprintf("There is no room for more than %d %s. Delete one first.", limit, plural))
}
