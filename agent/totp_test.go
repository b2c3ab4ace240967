package agent

import (
	"crypto/rand"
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
		if a, err := readAuthenticator(text); err == nil {
			got, _ = a.codeAt(time.Unix(59, 0))
		}
		if got != want {
			t.Errorf("%q gives the code %q, want %q", text, got, want)
		}
	}
}

func TestACodeIsNeitherAboutToExpireNorUsedTwice(t *testing.T) {
	a, err := readAuthenticator(rand.Text())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]int64{{10, 10}, {11, 30}, {88, 90}, {125, 125}} {
		if got := a.reserve(time.Unix(c[0], 0)).Unix(); got != c[1] {
			t.Errorf("at %d the code is that of %d, want %d", c[0], got, c[1])
		}
	}
}
