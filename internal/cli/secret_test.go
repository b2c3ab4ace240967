package cli

import (
	"os/exec"
	"strings"
	"testing"
)

func TestASecretThatIsSetOnAServerReachesItsRuns(t *testing.T) {
	m := newMachine(t)
	s := m.serve()
	desk := s.addDesk("Desk", `{"steps": ["Enter $CODE in the Name field", "Click Greet", "The page shows \"Hello k3y-5512!\""]}`)
	set := func(input string) string {
		command := exec.Command("approxima", "secret", "set", "--server", s.url, "CODE")
		command.Env, command.Stdin = []string{"HOME=" + m.folder}, strings.NewReader(input)
		printed, _ := command.CombinedOutput()
		return string(printed)
	}
	// As Windows saves a file.
	if printed := set("\uFEFFk3y-5512!\r\n"); printed != "Set the secret CODE of Desk.\n" {
		t.Fatal(printed)
	}
	for input, wanted := range map[string]string{"\xff\xfek\x00": "not UTF-8", "\n": "is empty", strings.Repeat("k", 70<<10): "up to 64 KB"} {
		if printed := set(input); !strings.Contains(printed, wanted) {
			t.Errorf("want %q, have %s", wanted, printed)
		}
	}
	batch := s.add(desk+"/runs", "")
	m.eventually("the batch", func() bool { return s.call("GET /batches/"+batch, "").Get("ended_at").Exists() })
	m.wantJSON(s.call("GET /runs", "").Raw, "items.#.status", `["passed"]`)
}
