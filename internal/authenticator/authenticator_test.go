package authenticator

import (
	"testing"
	"time"
)

func TestASecretIsReadAsPeoplePasteIt(t *testing.T) {
	for text, want := range map[string]string{
		"GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ":                                     "287082",
		" gezd gnbv gy3t qojq-gezd gnbv gy3t qojq\n":                           "287082",
		"otpauth://totp/Shop?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&digits=8": "94287082",
		"otpauth://hotp/Shop?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ":          "",
		"otpauth://totp/Shop?secret=GEZDGNBVGY3TQOJQ&period=0":                 "",
		"234567":        "",
		"not a secret!": "",
	} {
		got := ""
		if a, err := Read(text); err == nil {
			got, _ = a.CodeAt(time.Unix(59, 0))
		}
		if got != want {
			t.Errorf("%q gives the code %q, want %q", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("gezd gnbv gy3t qojq")
	f.Add("otpauth://totp/Shop?secret=GEZDGNBVGY3TQOJQ&digits=8&period=60&algorithm=SHA512&encoder=steam")
	f.Fuzz(func(t *testing.T, text string) {
		key, err := Read(text)
		if err != nil {
			return
		}
		if code, err := key.CodeAt(time.Unix(59, 0)); err != nil || len(code) < 4 || len(code) > 10 || key.Period() < time.Second {
			t.Fatalf("%q gives the code %q, %v, every %v", text, code, err, key.Period())
		}
	})
}
