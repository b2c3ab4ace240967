package secret

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func redactorOf(pairs ...string) *Redactor {
	r := NewRedactor()
	for pair := range slices.Chunk(pairs, 2) {
		r.Add(pair[0], pair[1])
	}
	return r
}

func TestForms(t *testing.T) {
	r := redactorOf("PW", `Pé <a>&"b'/(1)~`)
	for name, form := range map[string]string{
		"upper case":         `PÉ <A>&"B'/(1)~`,
		"encodeURIComponent": `P%C3%A9%20%3Ca%3E%26%22b'%2F(1)~`,
		"lower-case hex":     `P%c3%a9+%3ca%3e%26%22b%27%2f%281%29~`,
		"form":               `P%C3%A9+%3Ca%3E%26%22b%27%2F%281%29%7E`,
		"browser query":      `P%C3%A9%20%3Ca%3E&%22b%27/(1)~`,
		"JSON.stringify":     `Pé <a>&\"b'/(1)~`,
		"ASCII JSON":         `P\u00e9 <a>&\"b'\/(1)~`,
		"innerHTML":          `Pé &lt;a&gt;&amp;"b'/(1)~`,
		"HTML":               `Pé &lt;a&gt;&amp;&quot;b&#x27;/(1)~`,
	} {
		if got := r.Redact("İ" + form + "x"); got != "İ$PWx" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestRedact(t *testing.T) {
	for _, c := range []struct {
		secrets    []string
		text, want string
	}{
		{nil, "plain", "plain"},
		{[]string{"A", "", "B", " "}, "a b", "a b"},
		{[]string{"A", "token-1", "B", "token-1-long"}, "token-1-long token-1", "$B $A"},
		{[]string{"A", "abc-123", "B", "123-xyz"}, "abc-123-xyz", "$A$B"},
		{[]string{"A", "old-123", "A", "new-456"}, "old-123new-456", "$A$A"},
		{[]string{"A", "key-123\n"}, "(key-123)", "($A)"},
		{[]string{"PASSWORD", "password"}, "Type $PASSWORD: Password", "Type $PASSWORD: $PASSWORD"},
		{[]string{"A", "x1y2z3", "B", "$Apple-1"}, "$Apple-1", "$B"},
		{[]string{"U", "admin"}, "Admin, administrator, sysadmin, /admin/", "$U, administrator, sysadmin, /$U/"},
		{[]string{"U", "admin"}, `user%3Dadmin a\nadmin 用户admin`, `user%3D$U a\n$U 用户$U`},
		{[]string{"U", "admin"}, "Basic YWRtaW4=", "Basic $U"},
		{[]string{"U", "admin", "A", "x1y2z3"}, "adminx1y2z3", "$U$A"},
		{[]string{"PIN", "42"}, "42 of 1420", "$PIN of 1420"},
	} {
		if got := redactorOf(c.secrets...).Redact(c.text); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.secrets, c.text, got, c.want)
		}
	}
}

func TestOrdinary(t *testing.T) {
	for value, want := range map[string]bool{
		"admin": true, "x7!": true, "Password": true, "SECRET": true, "administrator": true,
		"hunter2": false, "qWeRtZu": false, "correcthorse": false, "p@ssword": false,
	} {
		if Ordinary(value) != want {
			t.Errorf("Ordinary(%q) is not %v", value, want)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	r := NewRedactor()
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			name, value := fmt.Sprint("S", i), fmt.Sprint("value-", i, strings.Repeat("!", i))
			r.Add(name, value)
			if got := r.Redact(value); got != "$"+name {
				t.Errorf("got %q", got)
			}
		})
	}
	group.Wait()
	if values := r.Values(); len(values) != 8 || values[0] != "value-7!!!!!!!" {
		t.Errorf("got %q", values)
	}
}

func BenchmarkRedact(b *testing.B) {
	r := redactorOf("A", strings.Repeat("a", 1000)+"1", "B", "p@ss word/1")
	text := strings.Repeat("a", 1<<19) + strings.Repeat("Some p@ss word/1 ", 1<<15)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r.Redact(text)
	}
}
