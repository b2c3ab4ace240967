package secret

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const keySize = 32

// ErrWrongKey means that a value was sealed with another key or under another label, or was altered.
var ErrWrongKey = errors.New("the key does not open the value")

// Key seals values with AES-256-GCM.
type Key struct {
	// ciphers all open values, and the first seals them.
	ciphers []cipher.AEAD
}

// Succeeding returns a key that seals as k does, and also opens what old has sealed.
func (k Key) Succeeding(old Key) Key { return Key{slices.Concat(k.ciphers, old.ciphers)} }

// ParseKey reads 32 bytes in hex or base64. Its error follows the name of where the text came from.
func ParseKey(text string) (Key, error) {
	text = strings.TrimSpace(text)
	raw, err := hex.DecodeString(text)
	if err != nil {
		raw, err = base64.StdEncoding.DecodeString(text)
	}
	if err != nil || len(raw) != keySize {
		return Key{}, errors.New(`does not hold a key, which is 32 bytes in hex or base64, as "openssl rand -hex 32" prints`)
	}
	block, err := aes.NewCipher(raw)
	if err != nil {
		return Key{}, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	return Key{[]cipher.AEAD{gcm}}, err
}

// ReadKey reads a key from a file, and refuses one that other users may open.
func ReadKey(path string) (Key, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Key{}, err
	}
	// Windows has no such bits: there, the folder's access list protects the file.
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return Key{}, fmt.Errorf("%s is open to other users. Run chmod 600 on it", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return Key{}, err
	}
	key, err := ParseKey(string(text))
	if err != nil {
		return Key{}, fmt.Errorf("%s %w", path, err)
	}
	return key, nil
}

// CreateKey writes a new key to a file, unless it exists. The file appears whole or not at all.
func CreateKey(path string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".key-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	raw := make([]byte, keySize)
	_, _ = rand.Read(raw) // It never fails.
	_, err = fmt.Fprintf(draft, "%x\n", raw)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	// Unlike a rename, a link never replaces a key that another process has just made.
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	// The name must reach the disk before anything that the key seals. Not every system can sync a folder.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
	return nil
}

// Seal encrypts value so that it opens only under the same label. The label's
// digest is sealed with it, so that Reseal need not know where a value belongs.
func (k Key) Seal(label, value string) []byte {
	return k.ciphers[0].Seal(nil, nil, append(digest(label), value...), nil)
}

// Open undoes Seal.
func (k Key) Open(label string, sealed []byte) (string, error) {
	plain, err := k.decrypt(sealed)
	value, labelled := bytes.CutPrefix(plain, digest(label))
	if err != nil || !labelled {
		return "", ErrWrongKey
	}
	return string(value), nil
}

// Reseal seals anew whatever k opens, under the label that it had.
func (k Key) Reseal(sealed []byte) ([]byte, error) {
	plain, err := k.decrypt(sealed)
	if err != nil {
		return nil, err
	}
	return k.ciphers[0].Seal(nil, nil, plain, nil), nil
}

func (k Key) decrypt(sealed []byte) ([]byte, error) {
	for _, each := range k.ciphers {
		if plain, err := each.Open(nil, nil, sealed, nil); err == nil {
			return plain, nil
		}
	}
	return nil, ErrWrongKey
}

func digest(label string) []byte {
	sum := sha256.Sum256([]byte(label))
	return sum[:]
}
