//go:build services

package cli

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"approxima/internal/artifact"
	"approxima/internal/artifact/bucket"
	"approxima/internal/porttest"
)

const (
	seaweedKey, seaweedSecret = "tester", "s3-secret-80417"
	seaweedURL                = "s3://pictures/qa"
)

// seaweed is a real S3 server on loopback, which keeps its ports and its data through a restart.
type seaweed struct {
	machine
	arguments []string
	address   string
	command   *exec.Cmd
	client    *minio.Client
}

func newSeaweed(m machine) *seaweed {
	m.write("s3.json", fmt.Sprintf(`{"identities": [{"name": "tester", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Admin", "Read", "Write", "List"]}]}`, seaweedKey, seaweedSecret))
	s := &seaweed{machine: m, arguments: []string{"server", "-dir", m.TempDir(), "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.volumeSizeLimitMB=16", "-volume.max=30", "-volume.minFreeSpace=0", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"}}
	for _, flag := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc", "s3.port"} {
		s.address = "127.0.0.1:" + porttest.Spare()
		s.arguments = append(s.arguments, "-"+flag+"="+strings.TrimPrefix(s.address, "127.0.0.1:"))
	}
	var err error
	if s.client, err = minio.New(s.address, &minio.Options{Creds: credentials.NewStaticV4(seaweedKey, seaweedSecret, ""), MaxRetries: 1}); err != nil {
		m.Fatal(err)
	}
	s.up()
	return s
}

// key has the variables that lead to it.
func (s *seaweed) key() []string {
	return []string{"AWS_ENDPOINT_URL=http://" + s.address, "AWS_ACCESS_KEY_ID=" + seaweedKey, "AWS_SECRET_ACCESS_KEY=" + seaweedSecret}
}

func (s *seaweed) up() {
	s.command = exec.Command("weed", s.arguments...)
	s.command.Dir, s.command.Env = s.folder, []string{"HOME=" + s.folder}
	var printed bytes.Buffer
	s.command.Stdout, s.command.Stderr = &printed, &printed
	if err := s.command.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() {
		if s.kill(); s.Failed() {
			s.Logf("SeaweedFS printed:\n%s", &printed)
		}
	})
	s.eventually("SeaweedFS", func() bool {
		_ = s.client.MakeBucket(s.Context(), "pictures", minio.MakeBucketOptions{})
		// It takes one object, and may then stall while it makes its volumes.
		for range 3 {
			if _, err := s.client.PutObject(s.Context(), "pictures", "qa/notes.txt", strings.NewReader("ours"), 4, minio.PutObjectOptions{}); err != nil {
				return false
			}
		}
		return true
	})
}

func (s *seaweed) kill() {
	_ = s.command.Process.Kill()
	_ = s.command.Wait()
}

func (s *seaweed) count(part string) (objects int) {
	for object := range s.client.ListObjectsIter(s.Context(), "pictures", minio.ListObjectsOptions{Recursive: true}) {
		if object.Err != nil {
			s.Fatal(object.Err)
		}
		if strings.Contains(object.Key, part) {
			objects++
		}
	}
	return objects
}

// fill puts pictures of a kilobyte into a folder.
func (s *seaweed) fill(folder string, pictures int) {
	var group errgroup.Group
	group.SetLimit(8)
	for i := range pictures {
		group.Go(func() error {
			_, err := s.client.PutObject(s.Context(), "pictures", fmt.Sprintf("%s/more-%d.jpg", folder, i), bytes.NewReader(make([]byte, 1024)), 1024, minio.PutObjectOptions{})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		s.Fatal(err)
	}
}

func (m machine) withVariable(variable string) machine {
	m.variables = append(slices.Clone(m.variables), variable)
	return m
}

func TestServiceS3(t *testing.T) {
	m := newMachine(t)
	s3 := newSeaweed(m)
	m.variables = s3.key()
	backed := m.withVariable("APPROXIMA_S3=" + seaweedURL)
	onDisk := func(pattern string) []string {
		found, _ := filepath.Glob(filepath.Join(m.folder, pattern))
		return found
	}
	for variable, want := range map[string]string{
		"APPROXIMA_S3=s3://absent/qa":                              `has no bucket "absent"`,
		"APPROXIMA_S3=pictures":                                    "s3://BUCKET/PREFIX",
		"AWS_ACCESS_KEY_ID=stranger":                               "Mend AWS_ACCESS_KEY_ID",
		"AWS_SECRET_ACCESS_KEY=wrong":                              "does not accept the secret key. Mend AWS_SECRET_ACCESS_KEY",
		"AWS_SECRET_ACCESS_KEY=":                                   "needs a key",
		"AWS_ENDPOINT_URL_S3=http://127.0.0.1:" + porttest.Spare(): "does not answer",
	} {
		backed.withVariable(variable).start("serve", "--addr", "127.0.0.1:0", "--data", "wrong").exits(3, want)
	}

	// A run of the command line keeps on disk only what its reports point at.
	m.write("fails.yaml", "steps:\n  - Click Greet\nexpect: The page shows \"Farewell\"\n")
	backed.start("run", "--data", "ci", "--url", m.app, "--timeout", "500ms", "--shard", "1/1", "--json", "ci.json", "fails.yaml").exits(exitFailed, `ci/artifacts/\S+\.jpg`)
	ci := gjson.Get(m.read("ci.json"), "@dig:screenshot|0").Str
	ciRun := filepath.Dir(ci)
	ofCI := s3.count(ciRun)
	if kept := onDisk("ci/artifacts/*-*/*"); ofCI < 2 || len(kept) == 0 || len(kept) >= ofCI || m.read("ci/artifacts/"+ci) == "" {
		t.Fatalf("%d objects, and on disk %v, for %s", ofCI, kept, ci)
	}

	// A merge finds in the bucket what it has no folder for, also past a picture that never came.
	merge := backed.start("merge", "ci.json", "--junit", "all.xml", "--html", "all.html")
	merge.exits(exitFailed, "1 failed")
	pictures := strings.Count(m.read("all.html"), "data:image/jpeg")
	if pictures == 0 || strings.Contains(m.read(merge.log), "warning") {
		t.Errorf("%d pictures were merged, with:\n%s", pictures, m.read(merge.log))
	}
	search, err := bucket.NewSearch(t.Context(), artifact.BucketAccess{URL: seaweedURL, Endpoint: "http://" + s3.address, KeyID: seaweedKey, SecretKey: seaweedSecret})
	if err != nil {
		t.Fatal(err)
	}
	_, absent := search.Read(ciRun + "/9999.jpg")
	if found, err := search.Read(ci); !errors.Is(absent, fs.ErrNotExist) || string(found) != m.read("ci/artifacts/"+ci) {
		t.Errorf("got %v, and then %d bytes and %v", absent, len(found), err)
	}

	s := backed.serve("--data", "live", "--workers", "1")
	s.addDesk("Desk", `{"name": "Greet", "steps": ["Enter \"Ann\" in the Name field", "Click Greet"], "expect": "The page shows \"Hello Ann\"", "tags": ["greet"]}`)
	greet := func() (picture string) {
		m.start("run", "--server", s.url, "--suite", "greet").exits(exitPassed, "1 passed")
		return s.call("GET /runs?steps=true", "").Get("items.0.@dig:picture|0").Str
	}
	uploaded := func() bool { return len(onDisk("live/artifacts/*-*/*")) == 0 }
	first := greet()
	m.eventually("the uploads", uploaded)
	picture := s.get("/api/v1/artifacts/" + first)

	s3.kill()
	second := greet()
	s.get("/api/v1/artifacts/" + second)
	s.get("/runs/" + filepath.Dir(first))
	if answer, err := http.Get(s.url + "/api/v1/artifacts/" + first); err != nil || answer.Body.Close() != nil || answer.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("a picture in a bucket that is away: %v, %v", answer, err)
	}
	m.start("backup", "--server", s.url, "half.zip").exits(exitNoVerdict, `the server at \S+ answered: The bucket`)
	m.write("outage.yaml", "expect: The element with selector \".screen-note\" contains \"The bucket that holds pictures\"\n")
	m.start("run", "--url", s.url+"/runs/"+filepath.Dir(first), "outage.yaml").exits(exitPassed, "1 passed")
	m.write("passes.yaml", "steps: [Click Greet]\n")
	backed.start("run", "--data", "ci", "--url", m.app, "passes.yaml").exits(exitPassed, "still on disk")
	s.end(os.Kill)
	s = backed.serve("--data", "live", "--workers", "1")
	// The first address in its log is the bucket's, in a warning.
	s.url = regexp.MustCompile(`ready at (\S+)`).FindStringSubmatch(m.read(s.log))[1]
	s3.up()
	m.eventually("what the killed server left", uploaded)
	s.get("/api/v1/artifacts/" + second)
	s.end(os.Interrupt).exits(exitPassed, "does not answer")

	m.start("backup", "--data", "live", "half.zip").exits(3, "Add --s3 "+seaweedURL)
	backed.start("backup", "--data", "live", "whole.zip").exits(exitPassed, "Wrote")
	before := s3.count(filepath.Dir(first))
	backed.start("restore", "--data", "again", "whole.zip").exits(exitPassed, "Restored")
	if after := s3.count(filepath.Dir(first)); before == 0 || after != 2*before {
		t.Errorf("the restore made %d objects of %d", after, before)
	}
	m.start("prune", "--data", "again").exits(exitPassed, "keeps pictures and logs in "+seaweedURL)
	backed.start("prune", "--data", "again", "--s3", "s3://pictures/other").exits(3, "Copy them there")

	s = backed.serve("--data", "again", "--workers", "1")
	if s.get("/api/v1/artifacts/"+first) != picture {
		t.Error("the restored picture differs")
	}
	s.call("DELETE /apps/"+s.call("GET /apps", "").Get("items.0.id").Str, "")
	m.eventually("the removal of the app's pictures", func() bool { return s3.count(filepath.Dir(first)) == before })

	// A run with more objects than a listing gives at once is backed up whole, and then puts the folder over its limit.
	const many = 1050
	s3.fill("qa/"+gjson.Get(m.read("live/artifacts/"+artifact.BucketNote), "id").Str+"/"+filepath.Dir(first), many)
	backed.start("backup", "--data", "live", "many.zip").exits(exitPassed, "Wrote")
	archive, err := zip.OpenReader(filepath.Join(m.folder, "many.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if held, _ := fs.ReadDir(archive, "artifacts/"+filepath.Dir(first)); len(held) != before+many {
		t.Errorf("the backup holds %d of %d files", len(held), before+many)
	}
	backed.start("prune", "--data", "live", "--keep-artifact-mb", "1").exits(exitPassed, "the pictures and logs of 1 more")
	if older, newer := s3.count(filepath.Dir(first)), s3.count(filepath.Dir(second)); older > 0 || newer == 0 {
		t.Errorf("retention left %d objects of the older run, and %d of the newer", older, newer)
	}

	if s3.count(ciRun) != ofCI || s3.count("notes.txt") != 1 {
		t.Error("objects of others were removed")
	}
	for _, log := range onDisk("log*") {
		if text := m.read(filepath.Base(log)); strings.Contains(text, seaweedSecret) || strings.Contains(text, "mistyped") {
			t.Errorf("a secret key is in:\n%s", text)
		}
	}
}
