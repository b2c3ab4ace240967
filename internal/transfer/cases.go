package transfer

import (
	"io/fs"

	"approxima/internal/project"
)

// LeftOut has a warning for each journey file that the import of a project does not take.
func LeftOut(root fs.FS) (warnings []string) {
	for _, file := range project.CaseFiles(root) {
		warnings = append(warnings, file+": a project's import takes only its YAML journeys. Import this file by itself, as test cases")
	}
	return warnings
}
