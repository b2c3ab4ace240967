package database

import (
	"cmp"
	"strings"
)

// comment is the length of the comment that rest begins with, or 0.
func (b *binder) comment(rest string) int {
	// To MySQL, 1--1 is a subtraction.
	isDashes := strings.HasPrefix(rest, "--") && (b.dialect != MySQL || len(rest) == 2 || rest[2] <= ' ')
	if isDashes || rest[0] == '#' && b.dialect == MySQL {
		line, _, _ := strings.Cut(rest, "\n")
		return len(line)
	}
	if !strings.HasPrefix(rest, "/*") {
		return 0
	}
	for at, depth := 2, 1; at < len(rest); at++ {
		if strings.HasPrefix(rest[at:], "*/") {
			if at, depth = at+1, depth-1; depth == 0 {
				return at + 1
			}
		} else if strings.HasPrefix(rest[at:], "/*") && (b.dialect == PostgreSQL || b.dialect == SQLServer) {
			at, depth = at+1, depth+1
		}
	}
	return len(rest)
}

// quoted is the length of the quoted text or name that rest begins with: 0 if there is none, and -1 if it is not closed.
func (b *binder) quoted(rest string) int {
	switch first, prefix := rest[0], strings.ToUpper(rest[:min(2, len(rest))]); {
	case first == '\'' || first == '"':
		return closedAt(rest, 1, first, b.dialect == MySQL)
	case first == '`' && (b.dialect == MySQL || b.dialect == SQLite):
		return closedAt(rest, 1, first, false)
	case first == '[' && (b.dialect == SQLServer || b.dialect == SQLite):
		return closedAt(rest, 1, ']', false)
	case prefix == "E'" && b.dialect == PostgreSQL:
		return closedAt(rest, 2, '\'', true)
	case prefix == "Q'" && b.dialect == Oracle && len(rest) > 2:
		closing := cmp.Or(map[byte]string{'[': "]", '(': ")", '{': "}", '<': ">"}[rest[2]], rest[2:3])
		return through(rest, 3, closing+"'")
	case b.dialect == PostgreSQL && dollarQuote.MatchString(rest):
		tag := dollarQuote.FindString(rest)
		return through(rest, len(tag), tag)
	default:
		return 0
	}
}

func closedAt(text string, from int, closing byte, hasBackslashes bool) int {
	for at := from; at < len(text); at++ {
		isDoubled := text[at] == closing && at+1 < len(text) && text[at+1] == closing
		if isDoubled || hasBackslashes && text[at] == '\\' {
			at++
		} else if text[at] == closing {
			return at + 1
		}
	}
	return -1
}

func through(text string, from int, closing string) int {
	at := strings.Index(text[from:], closing)
	if at < 0 {
		return -1
	}
	return from + at + len(closing)
}
