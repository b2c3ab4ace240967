//go:build linux

package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func build(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "approxima")
	if output, err := exec.Command("go", "build", "-o", program, "..").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return program
}

// process is a running approxima serve.
type process struct {
	*exec.Cmd
	url string
}

// serve returns once the server answers as healthy.
func serve(b *testing.B, program, folder string, flags ...string) *process {
	p := &process{Cmd: exec.Command(program, append([]string{"serve", "--addr", "127.0.0.1:0", "--data", folder, "--log-level", "warn"}, flags...)...)}
	p.Stderr = os.Stderr
	output, err := p.StdoutPipe()
	if err != nil {
		b.Fatal(err)
	}
	if err := p.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(p.stop)
	line, err := bufio.NewReader(output).ReadString('\n')
	if p.url = regexp.MustCompile(`http://\S+`).FindString(line); err != nil || p.url == "" {
		b.Fatalf("serve said %q: %v", line, err)
	}
	p.get(b, "/healthz")
	return p
}

func (p *process) stop() {
	if p.Process.Signal(os.Interrupt) == nil {
		_ = p.Wait()
	}
}

func (p *process) get(b *testing.B, path string) string {
	response, err := http.Get(p.url + path)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		b.Fatalf("%s: status %d, %v", path, response.StatusCode, err)
	}
	return string(answer)
}

// create posts JSON to the API and returns the id of what it made.
func (p *process) create(b *testing.B, path, body string) string {
	response, err := http.Post(p.url+"/api/v1"+path, "application/json", strings.NewReader(body))
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	var made struct{ ID, Error string }
	if err := json.NewDecoder(response.Body).Decode(&made); err != nil || made.ID == "" {
		b.Fatalf("%s: %s %v", path, made.Error, err)
	}
	return made.ID
}

func (p *process) residentMB(b *testing.B) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	if err != nil {
		b.Fatal(err)
	}
	kibibytes, _ := strconv.ParseFloat(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindStringSubmatch(string(status))[1], 64)
	return kibibytes * 1024 / 1e6
}

func reportSpread(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
}
