// Approxima tests web apps from journeys written in plain English.
package main

import (
	"os"

	"approxima/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
