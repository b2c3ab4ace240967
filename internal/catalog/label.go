package catalog

import "regexp"

// WorkerLabelRule says what ValidWorkerLabel accepts.
const WorkerLabelRule = "Use up to 63 lower-case letters, digits, - and _, beginning with a letter or digit, such as eu-west"

var workerLabelPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)

// ValidWorkerLabel is strict, since a label becomes part of a NATS subject and of a consumer's folder name.
func ValidWorkerLabel(label string) bool { return workerLabelPattern.MatchString(label) }
