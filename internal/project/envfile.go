package project

import (
	"regexp"
	"strings"

	"approxima/internal/journey"
)

var assignmentPattern = regexp.MustCompile(`^[\s\pZ]*(?:export\s+)?([^=:]*?)[\s\pZ]*[=:]([\s\pZ]*)(.*)$`)

// envEscapes are those of a value in double quotes. Dotenv libraries also expand $NAME, drop other
// backslashes and trim inner quotes, all of which alter passwords.
var envEscapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\\`, `\`, `\"`, `"`, `\$`, "$")

// ReadEnvFile reads the variables of a dotenv file. Values are never expanded,
// and no error repeats one.
func ReadEnvFile(path string) (map[string]string, error) { return readEnv(disk, path) }

func readEnv(files source, path string) (map[string]string, error) {
	lines, problems := files.lines(path)
	d := &document{file: path, problems: problems}
	variables := map[string]string{}
	for i := 0; i < len(lines) && !d.full(); i++ {
		if !isContent(lines[i]) {
			continue
		}
		found := assignmentPattern.FindStringSubmatch(lines[i])
		if found == nil || !journey.ValidVariableName(found[1]) {
			d.report(i+1, "the line does not set a variable", `Write NAME=value, or start a comment with "#"`)
			continue
		}
		name, gap, typed, line := found[1], found[2], found[3], i+1
		if inside, after, curly := cutCurly(typed); curly && finished(after) {
			variables[name] = inside
			continue
		}
		var value string
		if strings.HasPrefix(typed, `"`) || strings.HasPrefix(typed, "'") {
			var extra int
			value, extra = d.quotedValue(name, line, typed, lines[i+1:])
			i += extra
		} else {
			value = d.bareValue(name, line, gap, typed)
		}
		if !strings.HasPrefix(typed, "'") && refersTo(typed, variables) {
			d.report(line, "the value of "+name+" refers to another variable, and values are not expanded",
				"Write it out in full, or put it in single quotes to keep it as it is")
		}
		variables[name] = value
	}
	if len(d.problems) > 0 {
		return nil, join(d.problems)
	}
	return variables, nil
}

var expansionPattern = regexp.MustCompile(`(?:^|[^\\])\$\{?(\w+)`)

func refersTo(typed string, variables map[string]string) bool {
	meant, _ := cutComment(typed)
	for _, found := range expansionPattern.FindAllStringSubmatch(meant, -1) {
		if _, defined := variables[found[1]]; defined {
			return true
		}
	}
	return false
}

func (d *document) bareValue(name string, line int, gap, typed string) string {
	// With the equals sign before it, a "#" that follows at once is part of the value.
	meant, cutShort := cutComment("=" + plainSpaces(gap) + typed)
	if cutShort {
		d.report(line, `the "#" in the value of `+name+" may or may not start a comment", `Put the value in single quotes, or start a comment with "# "`)
	}
	return strings.TrimSpace(meant[1:])
}

// quotedValue also returns how many of the following lines the value takes.
func (d *document) quotedValue(name string, line int, typed string, following []string) (string, int) {
	quote := typed[:1]
	var parts []string
	for extra, text := 0, typed[1:]; ; extra, text = extra+1, following[extra] {
		end := strings.Index(text, quote)
		if quote == `"` {
			end = closingQuote(text, '"')
		}
		if end >= 0 && finished(text[end+1:]) {
			value := strings.Join(append(parts, text[:end]), "\n")
			if quote == `"` {
				value = envEscapes.Replace(value)
			}
			return value, extra
		}
		if end >= 0 || extra == len(following) {
			d.report(line, "the value of "+name+" does not end with the quote that opens it", "Close it, or put the other kind of quotes around it")
			return "", extra
		}
		parts = append(parts, text)
	}
}
