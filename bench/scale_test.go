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
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"approxima/internal/fleet"
	"approxima/internal/runner"
)

var (
	workerCount = flag.Int("workers", 500, "how many workers, each on its own connection")
	slotCount   = flag.Int("slots", 2, "how many runs each takes at once")
	runTime     = flag.Duration("run-time", 5*time.Second, "how long the stand-in takes over a run, on average")
	window      = flag.Duration("window", 30*time.Second, "for how long ended runs are counted")
)

const batchSize = 100

// BenchmarkScaleWithTimedStandIn keeps one real server, with SQLite and NATS, as busy as its workers can make it.
// No browser runs: the workers are real but for timedStandIn, and share this process and the server's machine.
// Without pictures, the server has about the work that it has when workers upload them to a bucket.
func BenchmarkScaleWithTimedStandIn(b *testing.B) {
	program := build(b)
	b.Run("pictures-through-NATS", func(b *testing.B) { measureScale(b, program, timedStandIn{*runTime, true}) })
	b.Run("no-pictures", func(b *testing.B) { measureScale(b, program, timedStandIn{*runTime, false}) })
}

func measureScale(b *testing.B, program string, standIn timedStandIn) {
	broker, url := startNATS(b)
	server := serve(b, program, b.TempDir(), "--nats", url, "--workers", "0")
	app := server.create(b, "/apps", `{"name": "Shop", "url": "http://localhost:3000"}`)
	for i := range batchSize {
		server.create(b, "/apps/"+app+"/journeys", fmt.Sprintf(`{"name": "Journey %d", "steps": %s}`, i, scaleSteps))
	}
	slots := *workerCount * *slotCount
	startWorkers(b, url, standIn)
	await(b, "the workers have joined", func() bool { return server.number(b, "/workers", "slots") == slots })

	queued := 0
	keepBusy := func(length time.Duration) {
		for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(250 * time.Millisecond) {
			for ended := server.endedRuns(b); queued-ended < slots+slots/4+batchSize; queued += batchSize {
				server.create(b, "/apps/"+app+"/runs", `{}`)
			}
		}
	}
	keepBusy(2 * standIn.runTime)
	processes := map[string]int{"server": server.Process.Pid, "NATS": broker.Pid, "workers": os.Getpid()}
	spent := map[string]time.Duration{}
	for name, id := range processes {
		spent[name] = cpuTime(b, id)
	}
	start, endedBefore := time.Now(), server.endedRuns(b)
	keepBusy(*window)
	ended, elapsed := float64(server.endedRuns(b)-endedBefore), time.Since(start)

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ended/elapsed.Seconds(), "runs/s")
	b.ReportMetric(float64(slots)/standIn.runTime.Seconds(), "runs/s-if-never-idle")
	for name, id := range processes {
		b.ReportMetric((cpuTime(b, id)-spent[name]).Seconds()*1000/ended, name+"-CPU-ms/run")
	}
	b.ReportMetric(server.residentMB(b), "server-resident-MB")
	b.ReportMetric(float64(server.number(b, "/workers", "slots") / *slotCount), "workers")

	await(b, "every run has ended", func() bool { return server.endedRuns(b) >= queued })
	if passed := server.number(b, "/runs?status=passed&per_page=1", "total"); passed != queued {
		b.Fatalf("%d of %d runs passed: %s", passed, queued, server.get(b, "/api/v1/runs?status=indeterminate&per_page=1"))
	}
}

func startNATS(b *testing.B) (_ *os.Process, url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	command := exec.Command("nats-server", "-js", "-a", "127.0.0.1", "-p", strconv.Itoa(address.Port), "-sd", b.TempDir())
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	await(b, "NATS listens", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	return command.Process, "nats://" + address.String()
}

func startWorkers(b *testing.B, url string, standIn timedStandIn) {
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

var runsTotal = regexp.MustCompile(`(?m)^approxima_runs_total\{.*\} (\S+)$`)

func (p *process) endedRuns(b *testing.B) (ended int) {
	for _, found := range runsTotal.FindAllStringSubmatch(p.get(b, "/metrics"), -1) {
		count, _ := strconv.ParseFloat(found[1], 64)
		ended += int(count)
	}
	return ended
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
