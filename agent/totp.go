package agent

import (
	"crypto/sha256"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

const (
	// codeMargin is how long a code must still be good for when it is typed.
	codeMargin    = 4 * time.Second
	longestPeriod = 300
)

// authenticator makes the one-time codes of an account.
type authenticator struct {
	secret  string
	options totp.ValidateOpts
}

var errBadTOTP = errors.New("the credential's totp is neither a base32 secret nor an otpauth://totp/ address; copy it again from the app's two-factor setup")

func readAuthenticator(text string) (authenticator, error) {
	a := authenticator{strings.TrimSpace(text), totp.ValidateOpts{Period: 30, Digits: otp.DigitsSix}}
	if strings.Contains(a.secret, "://") {
		key, err := otp.NewKeyFromURL(a.secret)
		if err != nil || key.Type() != "totp" || key.Period() < 1 || key.Period() > longestPeriod || key.Digits() < 4 || key.Digits() > 10 || key.Algorithm() == otp.AlgorithmMD5 {
			return a, errBadTOTP
		}
		a = authenticator{key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm(), Encoder: key.Encoder()}}
	}
	a.secret = strings.NewReplacer("-", "", "=", "").Replace(strings.Join(strings.Fields(a.secret), ""))
	// Eight digits or fewer are a code that was pasted in place of the secret.
	if _, err := a.codeAt(time.Now()); err != nil || len(a.secret) <= 8 {
		return a, errBadTOTP
	}
	return a, nil
}

func (a authenticator) codeAt(at time.Time) (string, error) {
	return totp.GenerateCodeCustom(a.secret, at, a.options)
}

// spentCodes has, by the digest of a secret, the end of the last period whose code this process took. Apps accept a code once.
var spentCodes = struct {
	sync.Mutex
	until map[[sha256.Size]byte]time.Time
}{until: map[[sha256.Size]byte]time.Time{}}

// reserve returns the first moment from now whose code is unused and not about to expire.
func (a authenticator) reserve(now time.Time) time.Time {
	seconds, key := int64(a.options.Period), sha256.Sum256([]byte(strings.ToUpper(a.secret)))
	endOf := func(at time.Time) time.Time { return time.Unix((at.Unix()/seconds+1)*seconds, 0) }
	spentCodes.Lock()
	defer spentCodes.Unlock()
	if endOf(now).Sub(now) < min(codeMargin, time.Duration(seconds)*time.Second/2) {
		now = endOf(now)
	}
	if spent := spentCodes.until[key]; spent.After(now) {
		now = spent
	}
	spentCodes.until[key] = endOf(now)
	return now
}
