package secret

import (
	"bytes"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestASealedValueNeedsItsKeyAndLabel(t *testing.T) {
	parse := func(text string) Key {
		key, err := ParseKey(text)
		if err != nil {
			t.Fatal(err)
		}
		return key
	}
	key, same := parse(strings.Repeat("ab", 32)+"\n"), parse(base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{0xab}, 32)))
	sealed := key.Seal("here", "hunter2")
	if value, err := same.Open("here", sealed); value != "hunter2" || err != nil {
		t.Errorf("opened as %q, %v", value, err)
	}
	if bytes.Equal(sealed, key.Seal("here", "hunter2")) {
		t.Error("a value was sealed alike twice")
	}
	_, moved := key.Open("there", sealed)
	_, cut := key.Open("here", sealed[:5])
	_, wrong := parse(strings.Repeat("cd", 32)).Open("here", sealed)
	for _, err := range []error{moved, cut, wrong} {
		if !errors.Is(err, ErrWrongKey) {
			t.Errorf("have %v, want ErrWrongKey", err)
		}
	}
	if _, err := ParseKey(strings.Repeat("ab", 16)); err == nil {
		t.Error("a key of 128 bits was taken")
	}
}

func TestKeysMadeAtOnceAreOne(t *testing.T) {
	folder := t.TempDir()
	path, sealed := filepath.Join(folder, "key"), make([][]byte, 8)
	var group sync.WaitGroup
	for i := range sealed {
		group.Go(func() {
			failure := CreateKey(path)
			key, err := ReadKey(path)
			if err := errors.Join(failure, err); err != nil {
				t.Error(err)
				return
			}
			sealed[i] = key.Seal("", "value")
		})
	}
	group.Wait()
	key, err := ReadKey(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range sealed {
		if _, err := key.Open("", each); err != nil {
			t.Error(err)
		}
	}
	if files, err := os.ReadDir(folder); len(files) != 1 {
		t.Errorf("the folder holds %v, %v", files, err)
	}
}
