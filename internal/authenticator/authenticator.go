// Package authenticator makes the one-time codes of an account.
package authenticator

import (
	"errors"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

const longestPeriod = 300

// Key is what an authenticator app keeps of an account.
type Key struct {
	// Secret is in base32, without spaces, dashes or padding.
	Secret  string
	options totp.ValidateOpts
}

var errUnreadable = errors.New("the credential's totp is neither a base32 secret nor an otpauth://totp/ address; copy it again from the app's two-factor setup")

// Read takes a secret as people paste it, or an otpauth:// address.
func Read(text string) (Key, error) {
	k := Key{strings.TrimSpace(text), totp.ValidateOpts{Period: 30, Digits: otp.DigitsSix}}
	if strings.Contains(k.Secret, "://") {
		key, err := otp.NewKeyFromURL(k.Secret)
		if err != nil || !strings.EqualFold(key.Type(), "totp") || key.Period() < 1 || key.Period() > longestPeriod || key.Digits() < 4 || key.Digits() > 10 || key.Algorithm() == otp.AlgorithmMD5 {
			return Key{}, errUnreadable
		}
		k = Key{key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm(), Encoder: key.Encoder()}}
	}
	k.Secret = strings.NewReplacer("-", "", "=", "").Replace(strings.Join(strings.Fields(k.Secret), ""))
	// Eight digits or fewer are a code that was pasted in place of the secret.
	if _, err := k.CodeAt(time.Unix(0, 0)); err != nil || len(k.Secret) <= 8 {
		return Key{}, errUnreadable
	}
	return k, nil
}

// Period is how long each code is good for.
func (k Key) Period() time.Duration { return time.Duration(k.options.Period) * time.Second }

// CodeAt is the code that the app shows at a moment.
func (k Key) CodeAt(at time.Time) (string, error) {
	return totp.GenerateCodeCustom(k.Secret, at, k.options)
}
