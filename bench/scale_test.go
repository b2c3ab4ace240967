//go:build linux && services

package bench

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/fleet"
	"approxima/internal/porttest"
	"approxima/internal/runner"
)

var (
	workerCount = flag.Int("workers", 500, "how many workers, each on its own connection")
	slotCount   = flag.Int("slots", 2, "how many runs each takes at once")
	offeredRate = flag.Float64("rate", 100, "how many runs are queued each second, while the server keeps up")
	runTime     = flag.Duration("run-time", 5*time.Second, "how long the stand-in takes over a run, on average")
	window      = flag.Duration("window", 20*time.Second, "for how long ended runs are counted")
)

const batchSize = 20

// BenchmarkScaleWithTimedStandIn offers runs at a steady rate to one real server, with SQLite and NATS.
// No browser runs: the workers are real but for timedStandIn, and share this process and the server's machine.
// Without pictures, the server has about the work that it has when workers upload them to a bucket.
func BenchmarkScaleWithTimedStandIn(b *testing.B) {
	program := build(b)
	b.Run("no-pictures", func(b *testing.B) { measureScale(b, program, &timedStandIn{runTime: *runTime}) })
	b.Run("pictures-through-NATS", func(b *testing.B) { measureScale(b, program, &timedStandIn{runTime: *runTime, hasPictures: true}) })
}

func measureScale(b *testing.B, program string, standIn *timedStandIn) {
	broker, url := startNATS(b)
	server := serve(b, program, b.TempDir(), "--nats", url, "--workers", "0")
	load := newLoad(b, server)
	startWorkers(b, url, standIn)
	await(b, "the workers have joined", func() bool { return server.number(b, "/workers", "slots") == *workerCount**slotCount })

	// By then, runs of every length are ending.
	load.offer(standIn.runTime * 8 / 5)
	processes := map[string]int{"server": server.Process.Pid, "NATS": broker.Pid, "stand-ins": os.Getpid()}
	spent := map[string]time.Duration{}
	for name, id := range processes {
		spent[name] = cpuTime(b, id)
	}
	start, passedBefore := time.Now(), load.count("passed")
	load.offer(*window)
	passed, end := float64(load.count("passed")-passedBefore), time.Now()

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(*offeredRate, "offered-runs/s")
	b.ReportMetric(passed/end.Sub(start).Seconds(), "carried-runs/s")
	for name, id := range processes {
		b.ReportMetric((cpuTime(b, id)-spent[name]).Seconds()*1000/passed, name+"-CPU-ms/run")
	}
	b.ReportMetric(server.residentMB(b), "server-resident-MB")
	b.ReportMetric(float64(server.number(b, "/workers", "slots") / *slotCount), "workers")

	await(b, "every run has ended", func() bool { return load.count("queued")+load.count("running") == 0 })
	if passed := load.count("passed"); passed != load.queued {
		b.Fatalf("%d of %d runs passed: %s", passed, load.queued, server.get(b, "/api/v1/runs?status=indeterminate&per_page=1"))
	}
	delays := load.delays(standIn, start, end)
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "queue-delay-median-ms")
	b.ReportMetric(delays[len(delays)*95/100].Seconds()*1000, "queue-delay-p95-ms")
}

// load is one app, whose journeys are queued over and over.
type load struct {
	*testing.B
	server *process
	app    string
	queued int
}

func newLoad(b *testing.B, server *process) *load {
	l := &load{B: b, server: server, app: server.create(b, "/apps", `{"name": "Shop", "url": "http://localhost:3000"}`)}
	for i := range batchSize {
		server.create(b, "/apps/"+l.app+"/journeys", fmt.Sprintf(`{"name": "Journey %d", "steps": %s}`, i, scaleSteps))
	}
	return l
}

// count reads a stored sum. The metrics would cost the server a look at every open run.
func (l *load) count(status string) int {
	return l.server.number(l.B, "/runs?per_page=1&status="+status, "total")
}

// offer holds back once a quarter more runs are open than there are slots, so that a server that is behind soon catches up.
func (l *load) offer(length time.Duration) {
	start, before, mostOpen := time.Now(), l.queued, *workerCount**slotCount*5/4+batchSize
	for ended := 0; time.Since(start) < length; {
		switch {
		case float64(l.queued-before) > time.Since(start).Seconds()**offeredRate:
			time.Sleep(10 * time.Millisecond)
		case l.queued-ended >= mostOpen:
			if ended = l.count("passed"); l.queued-ended >= mostOpen {
				time.Sleep(100 * time.Millisecond)
			}
		default:
			l.server.create(l.B, "/apps/"+l.app+"/runs", `{}`)
			l.queued += batchSize
		}
	}
}

// delays are the sorted times from being queued until leave to act, of the runs that got it between from and to.
func (l *load) delays(standIn *timedStandIn, from, to time.Time) (delays []time.Duration) {
	for page := 1; (page-1)*catalog.MaxPageSize < l.queued; page++ {
		var runs catalog.Paged[catalog.Run]
		if err := json.Unmarshal([]byte(l.server.get(l.B, fmt.Sprintf("/api/v1/runs?per_page=%d&page=%d", catalog.MaxPageSize, page))), &runs); err != nil {
			l.Fatal(err)
		}
		for _, run := range runs.Items {
			if acts := standIn.actsOf(run.ID); len(acts) != 1 {
				l.Fatalf("the run %s passed, and acted %d times", run.ID, len(acts))
			} else if acts[0].After(from) && acts[0].Before(to) {
				delays = append(delays, acts[0].Sub(run.QueuedAt))
			}
		}
	}
	if len(delays) == 0 {
		l.Fatal("no run began in the window")
	}
	slices.Sort(delays)
	return delays
}

func startNATS(b *testing.B) (_ *os.Process, url string) {
	port := porttest.Spare()
	command := exec.Command("nats-server", "-js", "-a", "127.0.0.1", "-p", port, "-sd", b.TempDir())
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	await(b, "NATS listens", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && conn.Close() == nil
	})
	return command.Process, "nats://127.0.0.1:" + port
}

func startWorkers(b *testing.B, url string, standIn *timedStandIn) {
	hand, err := runner.NewHand(runner.HandOptions{StandIn: standIn.run, Warn: func(message string) { b.Error(message) }})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(hand.Close)
	for i := range *workerCount {
		worker, err := fleet.NewWorker(b.Context(), fleet.Connection{URL: url},
			fleet.WorkerOptions{Name: fmt.Sprint("stand-in-", i), Slots: *slotCount, Perform: hand.Perform})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(worker.Close)
		// A refusal shows as a worker that never joins.
		go func() { _ = worker.Serve(context.Background()) }()
	}
}

func await(b *testing.B, what string, isSo func() bool) {
	for deadline := time.Now().Add(5 * time.Minute); !isSo(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("gave up waiting until %s", what)
		}
	}
}

// number reads one field of an API answer.
func (p *process) number(b *testing.B, path, field string) int {
	var answer map[string]any
	err := json.Unmarshal([]byte(p.get(b, "/api/v1"+path)), &answer)
	number, ok := answer[field].(float64)
	if !ok {
		b.Fatalf("%s has no number %s: %v", path, field, err)
	}
	return int(number)
}

// cpuTime is a process's user and system time, which Linux gives in hundredths of a second.
func cpuTime(b *testing.B, id int) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	if err != nil {
		b.Fatal(err)
	}
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	user, _ := strconv.Atoi(fields[11])
	system, _ := strconv.Atoi(fields[12])
	return time.Duration(user+system) * 10 * time.Millisecond
}
