// Command mutation measures how far a verdict can be trusted. It changes apps in harmless and in
// harmful ways, runs the built program on them with no model, and judges each run by what the
// server received. Run it from the root of the repository: see docs/figures.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	survivalAim = 98.0
	// trialsPerProcess keeps the listening ports within the usual limit on open files.
	trialsPerProcess = 120
)

type settings struct {
	player
	seed, count, load int
	only, kind        string
}

func main() {
	var s settings
	flag.StringVar(&s.program, "program", "./approxima", "the built program")
	flag.IntVar(&s.seed, "seed", 1, "decides which mutations are drawn, and their details")
	flag.IntVar(&s.count, "count", 220, "how many harmless changes to draw, and how many breakages")
	flag.StringVar(&s.kind, "kind", "", "of those drawn, run just these kinds, such as decoys,removed")
	flag.StringVar(&s.only, "only", "", "draw nothing, and run all that match these, such as 'cart/*/decoys/*/literal,rows/1'")
	flag.IntVar(&s.load, "load", 0, "how many threads to keep busy meanwhile")
	flag.IntVar(&s.workers, "workers", 6, "journeys at once")
	flag.DurationVar(&s.timeout, "timeout", 3*time.Second, "how long a step waits")
	flag.StringVar(&s.folder, "keep", "", "a folder in which to keep the journeys, recordings, reports and pictures")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := s.measure(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (s settings) measure(ctx context.Context) error {
	began := time.Now()
	courses, err := readCourses()
	if err != nil {
		return err
	}
	if s.folder != "" {
		err = os.MkdirAll(s.folder, 0o700)
	} else if s.folder, err = os.MkdirTemp("", "mutation"); err == nil {
		defer os.RemoveAll(s.folder)
	}
	if err != nil {
		return err
	}
	courses = slices.DeleteFunc(courses, func(c *course) bool { return !s.wants(c.Name) })
	if len(courses) == 0 {
		return fmt.Errorf("-only %s names no journey", s.only)
	}
	if err := s.prepare(ctx, courses); err != nil {
		return err
	}
	if err := s.proveJudge(ctx, courses); err != nil {
		return err
	}
	all := candidates(courses, s.seed)
	trials := slices.Concat(draw(all, false, s.count), draw(all, true, s.count))
	if s.only != "" {
		trials = slices.DeleteFunc(slices.Clone(all), func(t trial) bool { return !s.wants(t.id()) })
	}
	if s.kind != "" {
		trials = slices.DeleteFunc(trials, func(t trial) bool { return !slices.Contains(strings.Split(s.kind, ","), t.Kind) })
	}
	// Breakages mostly wait and harmless changes mostly work, so a mix uses the cores best.
	slices.SortStableFunc(trials, func(a, b trial) int { return int(a.Dice%251) - int(b.Dice%251) })
	fmt.Printf("Seed %d: %d of %d mutations, on %d journeys, with %d busy threads\n", s.seed, len(trials), len(all)/2, len(courses), s.load)
	keepBusy(ctx, s.load)
	var results []played
	for batch := range slices.Chunk(trials, trialsPerProcess) {
		more, err := s.play(ctx, batch, "--mode", "offline")
		if err != nil {
			return err
		}
		for _, result := range more {
			if !result.isAsItShouldBe() {
				fmt.Println(result.explanation())
			}
		}
		results = append(results, more...)
		fmt.Printf("%d of %d run, after %s\n", len(results), len(trials), time.Since(began).Round(time.Second))
	}
	return s.conclude(results, time.Since(began))
}

// wants matches -only against a trial's id, or against as many of its parts as are given.
func (s settings) wants(id string) bool {
	return s.only == "" || slices.ContainsFunc(strings.Split(s.only, ","), func(pattern string) bool {
		wanted, parts := strings.Split(pattern, "/"), strings.Split(id, "/")
		shared := min(len(wanted), len(parts))
		matches, _ := path.Match(path.Join(wanted[:shared]...), path.Join(parts[:shared]...)) // A bad pattern matches nothing.
		return matches
	})
}

func (s settings) conclude(results []played, took time.Duration) error {
	harmless, broken := printTable(os.Stdout, "Harmless", results, false), printTable(os.Stdout, "Breakages", results, true)
	survival := 100 * float64(harmless[survived]) / float64(max(1, harmless.counted()))
	falsePasses, wrongActions := harmless[falsePass]+broken[falsePass], harmless[wrongAction]+broken[wrongAction]
	fmt.Printf("\n%d false passes, %d wrong actions, %.1f%% of harmless changes survived, in %s\n", falsePasses, wrongActions, survival, took.Round(time.Second))
	fmt.Printf("To rerun one: make bench-mutation MUTATION='-seed %d -only JOURNEY/PLACE/KIND/VARIANT/FORM -keep FOLDER'\n", s.seed)
	switch {
	case harmless.counted()+broken.counted() == 0:
		return errors.New("no mutation took effect")
	case falsePasses+wrongActions > 0 || harmless.counted() > 0 && survival < survivalAim:
		return fmt.Errorf("the aim is no false pass, no wrong action and %.0f%% survived", survivalAim)
	default:
		return nil
	}
}

// keepBusy spins on threads of their own, so that the apps in this process are slowed no more than the browser.
func keepBusy(ctx context.Context, threads int) {
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + threads)
	for range threads {
		go func() {
			for ctx.Err() == nil { //nolint:revive // Asking is the work.
			}
		}()
	}
}
