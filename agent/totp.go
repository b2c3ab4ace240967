package agent

import (
	"crypto/sha256"
	"strings"
	"sync"
	"time"

	"approxima/internal/authenticator"
)

// codeMargin is how long a code must still be good for when it is typed.
const codeMargin = 4 * time.Second

// spentCodes has, by the digest of a secret, the end of the last period whose code this process took. Apps accept a code once.
var spentCodes = struct {
	sync.Mutex
	until map[[sha256.Size]byte]time.Time
}{until: map[[sha256.Size]byte]time.Time{}}

// reserveCode returns the first moment from now whose code is unused and not about to expire.
func reserveCode(a authenticator.Key, now time.Time) time.Time {
	seconds, key := int64(a.Period().Seconds()), sha256.Sum256([]byte(strings.ToUpper(a.Secret)))
	endOf := func(at time.Time) time.Time { return time.Unix((at.Unix()/seconds+1)*seconds, 0) }
	spentCodes.Lock()
	defer spentCodes.Unlock()
	if endOf(now).Sub(now) < min(codeMargin, a.Period()/2) {
		now = endOf(now)
	}
	if spent := spentCodes.until[key]; spent.After(now) {
		now = spent
	}
	spentCodes.until[key] = endOf(now)
	return now
}
