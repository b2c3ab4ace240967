// Package bench measures the built program from outside. It holds only benchmarks: see docs/figures.md.
package bench
