package inbox_test

import (
	"strings"
	"testing"

	"approxima/internal/inbox"
)

func FuzzMessage(f *testing.F) {
	f.Add("From: Shop <a@b.example>\r\nTo: C@d.example\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\n\r\nYour code is 123456. See https://b.example/c.\r\n")
	f.Add("Content-Type: multipart/alternative; boundary=x\n\n--x\n\nplain\n--x\nContent-Type: text/html; charset=latin1\nContent-Transfer-Encoding: quoted-printable\n\n<p style=3D'display:none'>1111</p><a href=3D'http://b.example'><img alt=3DGo></a> 12 34 56\n--x--\n")
	f.Fuzz(func(t *testing.T, raw string) {
		message := inbox.Parse(strings.NewReader(raw))
		if message.Fault != nil && message.Fault.Error() == "" {
			t.Fatalf("%q has an empty fault", raw)
		}
		for _, link := range message.Links {
			if scheme, _, _ := strings.Cut(link.Address, "://"); !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
				t.Fatalf("%q links to %q", raw, link.Address)
			}
		}
		for _, code := range message.Codes(nil) {
			if code == "" {
				t.Fatalf("%q has an empty code", raw)
			}
		}
	})
}
