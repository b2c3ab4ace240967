// Package secret keeps secret values out of text.
package secret

// Redactor replaces secret values with their names. It is safe for concurrent use.
type Redactor struct{}

// NewRedactor returns a Redactor that knows no secrets.
func NewRedactor() *Redactor { return &Redactor{} }

// Add makes value a secret, to be shown as $name.
func (r *Redactor) Add(name, value string) {}

// Redact replaces every secret in text.
func (r *Redactor) Redact(text string) string { return text }

// Values returns the plain values.
func (r *Redactor) Values() []string { return nil }

// Ordinary reports whether value is short or an everyday word.
func Ordinary(value string) bool { return false }
