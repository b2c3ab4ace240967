package api_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"approxima/internal/catalog"
	"approxima/internal/transfer"
	"approxima/ui/internal/uitest"
)

func TestAppsVariablesAndFiles(t *testing.T) {
	converse(t).make(t,
		exchange{route: "GET /apps", status: 200, want: want{"items": `\[\]`, "page": "1", "per_page": "50"}},
		addShop,
		exchange{route: "POST /apps", body: `{"name": "Till", "url": "<shop>"}`, status: 201, want: want{"allowed_hosts": `\[\]`}},
		exchange{route: "GET /apps?page=2&per_page=1", status: 200, want: want{"items.#.name": `\["Till"\]`, "total": "2"}},
		exchange{route: "PATCH /apps/<app>", body: `{"name": "Lamps"}`, status: 200, want: want{"name": "Lamps", "url": "<shop>"}},
		exchange{route: "POST /apps/<app>/environments", body: `{"name": "a/b", "url": "<shop>/b"}`, status: 201, want: want{"environments.#": "2"}},
		exchange{route: "PUT /apps/<app>/environments?name=a%2Fb", body: `{"name": "b", "url": "<shop>/b", "default": true}`, status: 200, want: want{"url": "<shop>/b"}},
		exchange{route: "PUT /apps/<app>/variables", body: `{"name": "KEY", "environment": "b", "secret": true, "value": "` + secretValue + `"}`, status: 204},
		exchange{route: "PUT /apps/<app>/variables", body: `{"name": "CITY", "value": "Oslo"}`, status: 204},
		exchange{route: "GET /apps/<app>/variables", status: 200, want: want{"total": "2", `items.#(name=="CITY").value`: "Oslo"}},
		exchange{route: "DELETE /apps/<app>/variables?name=KEY&environment=b", status: 204},
		exchange{route: "GET /apps/<app>/variables", status: 200, want: want{"total": "1"}},
		exchange{route: "DELETE /apps/<app>/environments?name=b", status: 204},
		exchange{route: "DELETE /apps/<app>/environments?name=default", status: 409},
		exchange{route: "PUT /apps/<app>/file?path=files/a.txt", body: `"text"`, status: 204},
		exchange{route: "PUT /apps/<app>/file?path=files/empty.txt", status: 204},
		exchange{route: "PUT /apps/<app>/file?path=../a.txt", body: "text", status: 422},
		exchange{route: "GET /apps/<app>/files", status: 200, want: want{"items.#.size": `\[6,0\]`}},
		exchange{route: "GET /apps/<app>/file?path=files/a.txt", status: 200, want: want{"@this": "text"}},
		exchange{route: "DELETE /apps/<app>/file?path=files/a.txt", status: 204},
		exchange{route: "GET /apps/<app>/file?path=files/a.txt", status: 404},
		exchange{route: "GET /apps/<app>/overview", status: 200, want: want{"journeys": `\[\]`, "costs.#": "30"}},
		exchange{route: "DELETE /apps/<app>", status: 204},
		exchange{route: "GET /apps/<app>", status: 404},
	)
}

func TestJourneysSkillsAndSuites(t *testing.T) {
	c := converse(t)
	c.make(t, addShop,
		exchange{route: "POST /apps/<app>/skills", body: `{"name": "Again", "steps": ["Reload"]}`, status: 201, keep: "<skill>"},
		exchange{route: "POST /apps/<app>/journeys", body: `{"steps": ["Reload"]}`, status: 201, keep: "<unnamed>", want: want{"name": ".+"}},
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "Buy", "steps": [{"skill": "Again"}, "Go back"], "turn_limit": 5}`, status: 201, keep: "<journey>",
			want: want{"steps.0.skill": "Again", "steps.1": "Go back", "revision": "1"}},
		exchange{route: "GET /skills/<skill>", status: 200, want: want{"used_by.0.id": "<journey>"}},
		exchange{route: "DELETE /skills/<skill>", status: 409, want: want{"error": ".*Buy.*"}},
		exchange{route: "DELETE /skills/<journey>", status: 404},
		exchange{route: "POST /apps/<app>/skills/bulk", body: `{"ids": ["<journey>"], "action": "delete"}`, status: 404},
		exchange{route: "POST /journeys/<skill>/runs", status: 404},
	)
	_, read := c.Send(t, c.fill("GET /journeys/<journey>"), nil)
	c.make(t,
		exchange{route: "PUT /journeys/<journey>", body: strings.Replace(string(read), "Go back", "Go forward", 1), status: 200, want: want{"revision": "2"}},
		exchange{route: "PUT /journeys/<journey>", body: `{"name": "Mine", "revision": 1}`, status: 409, want: want{"conflict.current.steps.1": "Go forward", "conflict.kept": "3"}},
		exchange{route: "PUT /journeys/<journey>", body: `{"name": "Mine"}`, status: 422, want: want{"fields.revision": ".+"}},
		exchange{route: "PUT /journeys/<journey>", status: 422, want: want{"fields.revision": ".+"}},
		exchange{route: "GET /journeys/<journey>/revisions", status: 200, want: want{"items.0.document.name": "Mine", "total": "3"}},
		exchange{route: "POST /journeys/<journey>/revisions/1/restore", status: 200, want: want{"steps.1": "Go back"}},
		exchange{route: "POST /journeys/<journey>/duplicate", status: 201, keep: "<copy>", want: want{"name": "Buy.+"}},
		exchange{route: "POST /apps/<app>/journeys/bulk", body: `{"ids": ["<journey>"], "action": "tag", "tag": "smoke"}`, status: 204},
		exchange{route: "GET /apps/<app>/journeys?tag=smoke&search=buy", status: 200, want: want{"items.#.id": `\["<journey>"\]`}},
		exchange{route: "DELETE /journeys/<copy>", status: 204},
		exchange{route: "POST /apps/<app>/steps", body: `{"text": "1. Reload\n2. Go back"}`, status: 200, want: want{"steps": `\["Reload","Go back"\]`}},
		exchange{route: "POST /apps/<app>/readings", body: `{"document": {"steps": ["Reload", "Buy whatever looks best"]}}`, status: 200, want: want{"steps.#.by": `\["literal","model"\]`}},
		exchange{route: "POST /apps/<app>/suites", body: `{"name": "Smoke", "tags": ["smoke"]}`, status: 201, keep: "<suite>"},
		exchange{route: "PUT /suites/<suite>", body: `{"id": "<suite>", "name": "Smoke", "tags": ["smoke"], "schedule": "0 3 1 1 *"}`, status: 200, want: want{"next.0": ".*-01-01T03:00.*"}},
		exchange{route: "GET /suites?name=smoke", status: 200, want: want{"items.#.id": `\["<suite>"\]`}},
		exchange{route: "GET /suites?name=smo", status: 200, want: want{"total": "0"}},
		exchange{route: "GET /schedule?schedule=@daily&timezone=Asia/Tokyo", status: 200, want: want{"next.0": `.*T00:00:00\+09:00`}},
		exchange{route: "GET /schedule?schedule=often", status: 422, want: want{"fields.schedule": ".+"}},
		exchange{route: "POST /apps/<app>/selection", body: `{"suite_id": "<suite>"}`, status: 200, want: want{"journeys.#.name": `\["Buy"\]`}},
		exchange{route: "DELETE /suites/<suite>", status: 204},
		exchange{route: "GET /apps/<app>/suites", status: 200, want: want{"items": `\[\]`}},
	)
}

func TestModelSettings(t *testing.T) {
	model := uitest.FakeModel(t, func(string) (string, string) { return "ready", "{}" })
	settings := `{"model": "local/fake", "url": "` + model + `", "key": "` + secretValue + `"}`
	converse(t).make(t,
		exchange{route: "POST /settings/model/try", body: settings, status: 200, want: want{"message": ".*local/fake.*"}},
		exchange{route: "GET /settings/model", status: 200, want: want{"has_key": "false"}},
		exchange{route: "PUT /settings/model", body: settings, status: 200, want: want{"has_key": "true", "in_use": "local/fake"}},
	)
}

func TestRunsBatchesAndReports(t *testing.T) {
	t.Parallel()
	c := converse(t)
	c.make(t, addShop,
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "A look", "steps": ["Click \"Desk lamp\""]}`, status: 201, keep: "<look>"},
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "B empty"}`, status: 201},
		exchange{route: "POST /journeys/<look>/runs", body: `{"mode": "fast"}`, status: 422, want: want{"fields.mode": ".+"}},
		exchange{route: "POST /journeys/<look>/runs", status: 201, keep: "<run>", want: want{"status": "queued"}},
		exchange{route: "POST /apps/<app>/runs", status: 201, keep: "<batch>", want: want{"total": "2"}},
	)
	picture := c.Await(t, c.fill("<run>")).Steps[0].Evidence[0].Picture
	uitest.Eventually(t, "the batch", func() bool {
		return !uitest.Call[catalog.Batch](t, c.Server, c.fill("GET /batches/<batch>"), nil).Status.Open()
	})
	c.make(t,
		exchange{route: "GET /runs/<run>", status: 200, want: want{"status": "passed", "name": "A look", "model_calls": "0", "steps.0.by": "literal"}},
		exchange{route: "GET /runs?batch=<batch>&steps=true", status: 200, want: want{"items.#.status": `\["passed","skipped"\]`, "items.0.steps.#": "1"}},
		exchange{route: "GET /runs?journey=<look>&status=passed", status: 200, want: want{"total": "2"}},
		exchange{route: "GET /batches?app=<app>", status: 200, want: want{"items.0.id": "<batch>", "items.0.status": "passed"}},
		exchange{route: "GET /batches/<batch>/report", status: 200, want: want{"status": "passed", "journeys.#": "2"}},
		exchange{route: "GET /batches/<batch>/report?format=pdf", status: 422},
		exchange{route: "POST /runs/<run>/cancel", status: 409},
		exchange{route: "GET /runs/<run>/live", status: 400, want: want{"error": ".*websocket.*"}},
	)
	for path, headers := range map[string]want{
		"/artifacts/" + picture:                {"Content-Type": "image/jpeg", "Cache-Control": "private, max-age=31536000, immutable"},
		"/batches/<batch>/report?format=html":  {"Content-Disposition": "attachment; filename=2-journeys-report.html"},
		"/batches/<batch>/report?format=junit": {"Content-Type": "application/xml", "Cache-Control": "no-store"},
	} {
		response, err := http.Get(c.URL + "/api/v1" + c.fill(path))
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		for name, value := range headers {
			if got := response.Header.Get(name); got != value {
				t.Errorf("%s: %s is %q, want %q", path, name, got, value)
			}
		}
	}
	c.make(t,
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "Stuck", "expect": "The page shows \"Never\""}`, status: 201, keep: "<stuck>"},
		exchange{route: "POST /apps/<app>/runs", body: `{"journey_ids": ["<stuck>"], "timeout": "5m"}`, status: 201, keep: "<open>"},
		exchange{route: "GET /batches/<open>/report", status: 409},
		exchange{route: "POST /batches/<open>/cancel", status: 200, want: want{"status": "cancelled"}},
		exchange{route: "GET /batches/<open>/report", status: 200, want: want{"status": "indeterminate", "journeys.0.status": "indeterminate"}},
		exchange{route: "POST /batches/<open>/again", body: `{"only_unpassed": true}`, status: 201, want: want{"options.timeout": "5m.*"}},
		exchange{route: "POST /journeys/<stuck>/runs", body: `{"timeout": "5m"}`, status: 201, keep: "<first>"},
		exchange{route: "POST /runs/<first>/cancel", status: 200, want: want{"status": "cancelled"}},
		exchange{route: "POST /runs/<first>/again", status: 201, want: want{"status": "queued", "journey_id": "<stuck>"}},
	)
}

func TestImportAndExport(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	err := w.AddFS(fstest.MapFS{
		"shop/approxima.yaml": {Data: []byte("name: Zipped\n")},
		"shop/look.yaml":      {Data: []byte("steps: [Reload]\n")},
	})
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	c := converse(t)
	c.make(t,
		exchange{route: "POST /import?url=<shop>&dry_run=true", body: archive.String(), status: 200, want: want{"applied": "false"}},
		exchange{route: "GET /apps", status: 200, want: want{"total": "0"}},
		exchange{route: "POST /import?url=<shop>", body: archive.String(), status: 200, want: want{"applied": "true", "app.name": "Zipped"}},
	)
	app := uitest.Call[catalog.Paged[catalog.App]](t, c.Server, "GET /apps", nil).Items[0]
	_, exported := c.Send(t, "GET /apps/"+app.ID+"/export", nil)
	files, err := zip.NewReader(bytes.NewReader(exported), int64(len(exported)))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := fs.ReadFile(files, "look.yaml"); err != nil || !strings.Contains(string(text), "Reload") {
		t.Errorf("got %q, %v", text, err)
	}

	// Taking the inner project for the whole would leave out the other journey without a word.
	archive.Reset()
	err = transfer.Zip(map[string][]byte{"shop/approxima.yaml": []byte("name: Zipped\n"), "look.yaml": []byte("steps: [Reload]\n")}, &archive)
	if err != nil {
		t.Fatal(err)
	}
	c.make(t, exchange{route: "POST /import", body: archive.String(), status: 422, want: want{"error": ".*another project inside.*"}})

	archive.Reset()
	w = zip.NewWriter(&archive)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "large.yaml", UncompressedSize64: 1 << 30}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	c.make(t, exchange{route: "POST /import", body: archive.String(), status: 422, want: want{"error": ".*256 MiB.*"}})
}

func TestAListOfRunsSaysWhatEachWaitsFor(t *testing.T) {
	t.Parallel()
	c := converse(t)
	c.Queue.Drain(t.Context())
	c.make(t, addShop,
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "A", "steps": ["Reload"]}`, status: 201},
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "B empty"}`, status: 201},
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "C", "steps": ["Reload"]}`, status: 201},
		exchange{route: "POST /apps/<app>/runs", status: 201, keep: "<batch>"},
		exchange{route: "GET /runs?batch=<batch>", status: 200, want: want{
			"items.#.waiting": `\["Waiting for a browser \(next in line\)","Waiting for a browser \(1 ahead\)"\]`,
		}},
	)
}
