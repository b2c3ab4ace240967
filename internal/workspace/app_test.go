package workspace

import (
	"os"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func TestAppsAreChecked(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	for _, url := range []string{"", "file:///tmp/page.html", "javascript:alert(1)", "ftp://shop.test", "http://", "https://ann:hunter2@shop.test"} {
		err := errorOf(b.CreateApp(ctx, catalog.AppFields{Name: "Other", URL: url}))
		if invalid(t, err, "url", ""); err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error repeats the password: %v", err)
		}
	}
	for _, name := range []string{" ", " SHOP", "a\x00b", strings.Repeat("é", maxNameLength+1)} {
		invalid(t, errorOf(b.CreateApp(ctx, catalog.AppFields{Name: name, URL: "shop.test"})), "name", "")
	}
	invalid(t, errorOf(b.UpdateApp(ctx, b.app, catalog.AppFields{AllowedHosts: []string{"http://pay.test/"}})), "allowed_hosts", "not a host")
	invalid(t, errorOf(b.UpdateApp(ctx, b.app, catalog.AppFields{AllowedHosts: []string{"*.*.pay.test"}})), "allowed_hosts", "not a host")

	app := got(b.CreateApp(ctx, catalog.AppFields{Name: " a  blog ", URL: "localhost:3000", AllowedHosts: []string{"*.Pay.test", ""}}))(t)
	equal(t, app, catalog.App{
		ID: app.ID, Name: "a blog", URL: "http://localhost:3000", AllowedHosts: []string{"*.pay.test"}, CreatedAt: b.clock,
		Environments: []catalog.Environment{{Name: "default", URL: "http://localhost:3000"}},
	})
	app.Name = "A Blog"
	equal(t, got(b.UpdateApp(ctx, app.ID, catalog.AppFields{Name: app.Name}))(t), app)
	equal(t, got(b.Apps(ctx))(t)[0], app)
	equal(t, got(b.UpdateApp(ctx, app.ID, catalog.AppFields{AllowedHosts: []string{}}))(t).AllowedHosts, []string{})
}

func TestAnEnvironmentTakesItsVariablesAndSuitesAlong(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	refused(t, b.DeleteEnvironment(ctx, b.app, "default"), "needs an environment")
	b.addStaging()
	b.set(catalog.Variable{Name: "PIN", Environment: "staging", Value: "x7-4821", Secret: true})
	suite := got(b.CreateSuite(ctx, b.app, catalog.SuiteFields{Name: "Nightly", Environment: "staging"}))(t)

	invalid(t, errorOf(b.SaveEnvironment(ctx, b.app, "staging", catalog.Environment{Name: "Default", URL: "qa.test"}, false)), "name", "Another")
	notFound(t, errorOf(b.SaveEnvironment(ctx, b.app, "gone", catalog.Environment{Name: "qa", URL: "qa.test"}, false)))
	app := got(b.SaveEnvironment(ctx, b.app, "staging", catalog.Environment{Name: "qa", URL: "qa.test"}, true))(t)
	equal(t, app.URL, "http://qa.test")
	equal(t, got(b.jobOf(catalog.RunOptions{}, "Go to /$PIN"))(t).Variables, map[string]string{"PIN": "x7-4821"})
	equal(t, got(b.Suite(ctx, suite.ID))(t).Environment, "qa")

	refused(t, b.DeleteEnvironment(ctx, b.app, "qa"), "Nightly")
	must(t, b.DeleteSuite(ctx, suite.ID))
	must(t, b.DeleteEnvironment(ctx, b.app, "qa"))
	equal(t, got(b.Variables(ctx, b.app))(t), []catalog.Variable{})
}

func TestDeletingAnAppRemovesAllThatItHolds(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	entry := b.journey("Buy", `Click "Buy"`)
	must(t, b.putRecordings(ctx, entry.ID, map[string]journey.Recording{"k": {Key: "k"}}))
	b.set(catalog.Variable{Name: "PIN", Value: "x7-4821", Secret: true})
	run := b.queue(entry)
	must(t, b.options.Artifacts.Put(run+"/0001.jpg", nil))
	must(t, b.options.Artifacts.Put("another/0001.jpg", nil))

	refused(t, b.DeleteApp(ctx, b.app), "")
	got(b.Entry(ctx, entry.ID))(t)
	b.finish(run, journey.Passed)
	must(t, b.DeleteApp(ctx, b.app))

	notFound(t, errorOf(b.Entry(ctx, entry.ID)))
	notFound(t, errorOf(b.store.StoredRun(ctx, run)))
	notFound(t, errorOf(b.store.AnySealed(ctx)))
	notFound(t, b.DeleteApp(ctx, b.app))
	equal(t, len(got(b.store.Recordings(ctx, entry.ID))(t)), 0)
	equal(t, os.IsNotExist(errorOf(os.Stat(b.options.Artifacts.Path(run)))), true)
	got(b.options.Artifacts.Read("another/0001.jpg"))(t)
}

func TestFilesFitEveryFileSystem(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	must(t, b.PutFile(ctx, b.app, "files/Café.png", []byte("one")))
	must(t, b.PutFile(ctx, b.app, "files/Café.png", []byte("two\x00")))
	must(t, b.PutFile(ctx, b.app, "empty.txt", nil))
	for _, path := range []string{
		"", "/a", "../a", "a/../b", "a//b", `a\b`, "C:/a", "nul.txt", "a.", "a\nb", "approxima.yaml", "buy.lock.yaml", "journeys", "skills/a.yml",
		"FILES/CAFÉ.png", "files", "files/Café.png/inner", strings.Repeat("é", 130),
	} {
		invalid(t, b.PutFile(ctx, b.app, path, nil), "path", "")
	}
	invalid(t, b.PutFile(ctx, b.app, "big.bin", make([]byte, MaxFileSize+1)), "content", "20 MB")
	equal(t, got(b.Files(ctx, b.app))(t), []catalog.File{{Path: "empty.txt", UpdatedAt: b.clock}, {Path: "files/Café.png", Size: 4, UpdatedAt: b.clock}})
	equal(t, got(b.FileContent(ctx, b.app, "files/Café.png"))(t), []byte("two\x00"))
	must(t, b.DeleteFile(ctx, b.app, "empty.txt"))
	notFound(t, errorOf(b.FileContent(ctx, b.app, "empty.txt")))
}
