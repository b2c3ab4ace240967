package runner

// With returns a runner that has options of its own, and remembers no failure or refused login
// of r's, but uses r's browser. Only r is to be closed.
func (r *Runner) With(options Options) *Runner {
	next := New(options)
	next.browsers = r.browsers
	return next
}
