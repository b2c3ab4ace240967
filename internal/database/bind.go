package database

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/journey"
)

// Dialect is a way to write SQL.
type Dialect int

// The dialects.
const (
	PostgreSQL Dialect = iota
	MySQL
	SQLServer
	Oracle
	SQLite
)

// Statement is SQL with its parameters.
type Statement struct {
	Text      string
	Arguments []any
	// IsRead says that none of its words writes.
	IsRead bool
}

var (
	wordStart     = regexp.MustCompile(`^[\pL_][\pL\pN_$]*`)
	variableStart = regexp.MustCompile(`^(?:` + journey.VariablePattern.String() + `)`)
	dollarQuote   = regexp.MustCompile(`^\$(?:[\pL_][\pL\pN_]*)?\$`)
	numbered      = regexp.MustCompile(`^\$\d`)
	plainNumber   = regexp.MustCompile(`^-?(0|[1-9]\d{0,17})(\.\d+)?$`)

	readingWords = []string{"SELECT", "WITH", "VALUES", "TABLE", "SHOW"}
	writingWords = []string{"INSERT", "UPDATE", "DELETE", "MERGE", "INTO", "NEXTVAL", "EXEC", "EXECUTE", "DROP", "ALTER", "TRUNCATE", "CREATE"}
)

// binder walks a statement once.
type binder struct {
	dialect   Dialect
	lookup    func(string) (string, bool)
	text      strings.Builder
	arguments []any
	words     []string
	// hasEnded says that a semicolon has been seen, and hasMore that words followed it.
	hasEnded, hasMore bool
}

// Bind puts a placeholder in place of each variable. One inside quotes is an error, and comments are left alone.
func Bind(query string, dialect Dialect, lookup func(name string) (string, bool)) (Statement, error) {
	b := &binder{dialect: dialect, lookup: lookup}
	for rest := query; rest != ""; {
		length, err := b.take(rest)
		if err != nil {
			return Statement{}, err
		}
		rest = rest[length:]
	}
	if len(b.words) == 0 {
		return Statement{}, errors.New("there is no statement to run")
	}
	isBlock := slices.Contains(b.words, "BEGIN") && (b.words[0] == "CREATE" || dialect == Oracle || dialect == SQLServer)
	if b.hasMore && !isBlock {
		return Statement{}, errors.New("a step runs one statement. Give each its own step")
	}
	text := b.text.String()
	if dialect == Oracle && !isBlock {
		text = strings.TrimRight(text, "; \t\r\n")
	}
	writes := slices.ContainsFunc(b.words, func(word string) bool { return slices.Contains(writingWords, word) }) ||
		strings.Contains(strings.Join(b.words, " "), "NEXT VALUE FOR")
	return Statement{text, b.arguments, slices.Contains(readingWords, b.words[0]) && !writes && !b.hasMore}, nil
}

// take handles the token that rest begins with, and returns its length.
func (b *binder) take(rest string) (int, error) {
	if length := b.comment(rest); length > 0 {
		b.text.WriteString(rest[:length])
		return length, nil
	}
	if length := b.quoted(rest); length < 0 {
		return 0, errors.New("a quote in the statement is never closed")
	} else if length > 0 {
		return length, b.keepUnbound(rest[:length])
	}
	if word := wordStart.FindString(rest); word != "" {
		b.words, b.hasMore = append(b.words, strings.ToUpper(word)), b.hasEnded
		return len(word), b.keepName(word)
	}
	if reference := variableStart.FindString(rest); reference != "" {
		return len(reference), b.bind(reference)
	}
	if numbered.MatchString(rest) && b.dialect != SQLServer || rest[0] == '?' && b.dialect != PostgreSQL {
		return 0, errors.New("the statement has a placeholder of its own, which nothing fills. Write a variable, such as $ORDER, in its place")
	}
	b.hasEnded = b.hasEnded || rest[0] == ';'
	b.text.WriteByte(rest[0])
	return 1, nil
}

func (b *binder) bind(reference string) error {
	names := journey.VariablesIn(reference)
	if len(names) == 0 {
		b.text.WriteString(reference[1:])
		return nil
	}
	value, known := b.lookup(names[0])
	if !known {
		return fmt.Errorf("the variable %s has no value", names[0])
	}
	b.arguments = append(b.arguments, b.typed(value))
	if prefix := map[Dialect]string{PostgreSQL: "$", SQLServer: "@p", Oracle: ":"}[b.dialect]; prefix != "" {
		b.text.WriteString(prefix + strconv.Itoa(len(b.arguments)))
	} else {
		b.text.WriteByte('?')
	}
	return nil
}

// typed leaves conversion to the database, except to SQLite, for which any text is greater than any sum.
func (b *binder) typed(value string) any {
	if b.dialect != SQLite || !plainNumber.MatchString(value) {
		return value
	}
	if whole, err := strconv.ParseInt(value, 10, 64); err == nil && strconv.FormatInt(whole, 10) == value {
		return whole
	}
	if fraction, err := strconv.ParseFloat(value, 64); err == nil && strconv.FormatFloat(fraction, 'f', -1, 64) == value {
		return fraction
	}
	return value
}

// keepUnbound copies quoted text. A name in capitals is taken for a variable even if there is none, since it may be mistyped.
func (b *binder) keepUnbound(quoted string) error {
	opening := dollarQuote.FindString(quoted)
	inside := quoted[len(opening) : len(quoted)-len(opening)]
	for _, name := range journey.VariablesIn(inside) {
		if _, known := b.lookup(name); known || len(name) > 1 && name == strings.ToUpper(name) {
			return fmt.Errorf("$%s is inside quotes, where it cannot be bound. Write it without quotes, joined to other text by CONCAT, or write $$%[1]s for the text itself", name)
		}
	}
	b.text.WriteString(opening + journey.Substitute(inside, func(string) (string, bool) { return "", false }) + opening)
	return nil
}

// keepName copies a word, which may have a dollar sign of its own, as v$session does.
func (b *binder) keepName(word string) error {
	for _, name := range journey.VariablesIn(word) {
		if _, known := b.lookup(name); known {
			return fmt.Errorf("$%s is part of a name, and only values can be bound. Write the name out", name)
		}
	}
	b.text.WriteString(word)
	return nil
}
