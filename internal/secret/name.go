package secret

import "regexp"

var passwordName = regexp.MustCompile(`(?i)pass(word|wd|phrase|code)|\bpwd\b`)

// NamesPassword reports whether the name of a variable or field, or a sentence, speaks of a password.
func NamesPassword(text string) bool { return passwordName.MatchString(text) }
