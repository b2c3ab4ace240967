package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approxima/internal/catalog"
)

func TestAVariableThatBecomesASecretLeavesNoTraceInTheFile(t *testing.T) {
	const value = "x7-4821-qz"
	folder, ctx := t.TempDir(), t.Context()
	s, err := Open(ctx, folder)
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(
		s.PutApp(ctx, catalog.App{ID: "shop"}),
		s.PutVariable(ctx, Variable{AppID: "shop", Variable: catalog.Variable{Name: "PIN", Value: strings.Repeat(value, 20)}}),
		s.PutVariable(ctx, Variable{AppID: "shop", Variable: catalog.Variable{Name: "WHO", Value: "Robin"}}),
		s.PutVariable(ctx, Variable{AppID: "shop", Variable: catalog.Variable{Name: "PIN", Secret: true}, Sealed: []byte("sealed")}),
		s.Close(),
	)
	content, unread := os.ReadFile(filepath.Join(folder, DatabaseName))
	if err := errors.Join(err, unread); err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(content, []byte("Robin")) || bytes.Contains(content, []byte(value)) {
		t.Error("the file holds the former value, or lacks the other one")
	}
}
