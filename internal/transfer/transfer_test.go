package transfer

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"approxima/internal/catalog"
	"approxima/internal/workspace"
	"approxima/store"
)

// checkout is a project's files by path.
type checkout map[string]string

func shop() checkout {
	return checkout{
		"approxima.yaml": `# Our shop
name: Shop
environments:
  local: {url: "localhost:3000"}
  staging:
    url: https://staging.example.com
    variables: {COUPON: STAGE10}
    secrets: [TOKEN]
variables:
  COUPON: SPRING10   # until May
secrets: [PASSWORD]
allowed_hosts: [login.example.com]
suites:
  Nightly:
    journeys: [journeys/cart/buy.yaml]
    environment: staging
    schedule: "0 3 * * *"
    timezone: Europe/Paris
`,
		"journeys/cart/buy.yaml": "# The one that matters\nname: Buy\nsteps:\n- skill: account   # by its file\n- Click \"Add\"\n",
		"journeys/photo.yaml":    "name: Photo\nsteps:\n- Upload \"cat.png\" to Photo\n",
		"journeys/cat.png":       "\x89PNG\r\n",
		"skills/account.yaml":    "name: Sign in\nsteps:\n- skill: Welcome\n- Click \"Sign in\"\n",
		"skills/welcome.yaml":    "start: /\nexpect: The page shows \"Hello\"\n",
	}
}

const buy, photo, settingsFile = "journeys/cart/buy.yaml", "journeys/photo.yaml", "approxima.yaml"

func (c checkout) fs() fstest.MapFS {
	files := fstest.MapFS{}
	for path, text := range c {
		files[path] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func (c checkout) with(path, text string) checkout {
	changed := maps.Clone(c)
	changed[path] = text
	return changed
}

func (c checkout) edited(path, old, replacement string) checkout {
	if !strings.Contains(c[path], old) {
		panic(path + " lacks " + old)
	}
	return c.with(path, strings.Replace(c[path], old, replacement, 1))
}

func (c checkout) without(paths ...string) checkout {
	changed := maps.Clone(c)
	maps.DeleteFunc(changed, func(path, _ string) bool { return slices.Contains(paths, path) })
	return changed
}

// dashboard is a database with at most one app.
type dashboard struct {
	*testing.T
	w *workspace.Workspace
}

func newWorkspace(t testing.TB) *workspace.Workspace {
	folder := t.TempDir()
	opened, err := store.Open(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = opened.Close() })
	return workspace.New(workspace.Options{Store: opened, Folder: folder})
}

func newDashboard(t *testing.T) dashboard { return dashboard{t, newWorkspace(t)} }

func importedShop(t *testing.T) dashboard {
	t.Parallel()
	d := newDashboard(t)
	d.imports(shop(), Options{})
	return d
}

func (d dashboard) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d dashboard) app() catalog.App {
	apps, err := d.w.Apps(d.Context())
	d.must(err)
	return apps[0]
}

func (d dashboard) imports(c checkout, options Options) Report {
	d.Helper()
	report, err := Import(d.Context(), d.w, c.fs(), options)
	d.must(err)
	return report
}

func (d dashboard) export() checkout {
	d.Helper()
	files, err := Export(d.Context(), d.w, d.app().ID)
	d.must(err)
	c := checkout{}
	for path, text := range files {
		c[path] = string(text)
	}
	return c
}

// wants imports, and takes the changes as "action kind name".
func (d dashboard) wants(c checkout, changes ...string) Report {
	d.Helper()
	return d.wantsWith(Options{}, c, changes...)
}

func (d dashboard) wantsWith(options Options, c checkout, changes ...string) Report {
	d.Helper()
	report := d.imports(c, options)
	var got []string
	for _, change := range report.Changes {
		got = append(got, change.Action+" "+change.Kind+" "+change.Name)
	}
	if !slices.Equal(got, changes) || report.Applied != (report.Conflicts() == 0 && !options.DryRun) {
		d.Fatalf("got %q, want %q\n%+v", got, changes, report)
	}
	return report
}

var forced = Options{Force: true}

func (d dashboard) entry(path string) catalog.Entry {
	for _, kind := range []catalog.Kind{catalog.Journey, catalog.Skill} {
		entries, err := d.w.AllEntries(d.Context(), d.app().ID, kind)
		d.must(err)
		if i := slices.IndexFunc(entries, func(e catalog.Entry) bool { return e.Path == path }); i >= 0 {
			return entries[i]
		}
	}
	return catalog.Entry{}
}

func (d dashboard) describe(path, description string) {
	entry := d.entry(path)
	entry.Description = description
	_, err := d.w.SaveEntry(d.Context(), entry.ID, entry.Revision, entry.Document, "")
	d.must(err)
}

func (d dashboard) create(name string, steps ...catalog.Step) catalog.Entry {
	entry, err := d.w.CreateEntry(d.Context(), d.app().ID, catalog.Journey, "", catalog.Document{Name: name, Steps: steps}, "")
	d.must(err)
	return entry
}

func (d dashboard) set(variable catalog.Variable) {
	d.must(d.w.SetVariable(d.Context(), d.app().ID, variable))
}

func (d dashboard) refuses(c checkout, options Options, key, text string) {
	d.Helper()
	_, err := Import(d.Context(), d.w, c.fs(), options)
	if invalid, _ := errors.AsType[catalog.Invalid](err); !strings.Contains(invalid[key], text) {
		d.Errorf("got %v, want %s: …%s…", err, key, text)
	}
}

func TestFormsTravelWithTheirSkillsAndFiles(t *testing.T) {
	t.Parallel()
	const loop = "name: Loop\nsteps:\n- each: {csv: rows.csv}\n  steps:\n  - {skill: Inner, with: {FILE: dog.png}}\nafter:\n- {script: python, file: tidy.py}\n"
	d, c := newDashboard(t), shop().with("journeys/loop.yaml", loop).with("skills/inner.yaml", "steps: [Upload $FILE to Photo]\n")
	for _, file := range []string{"journeys/rows.csv", "journeys/dog.png", "tidy.py", "unnamed.csv"} {
		c[file] = "A\n1\n"
	}
	d.imports(c, Options{})
	exported := d.export()
	for _, file := range []string{"journeys/loop.yaml", "journeys/rows.csv", "journeys/dog.png", "tidy.py", "unnamed.csv"} {
		if (exported[file] == c[file]) == (file == "unnamed.csv") {
			t.Errorf("%s came back as %q", file, exported[file])
		}
	}
	d.wants(c)
	d.describe("journeys/loop.yaml", "Edited")
	other := newDashboard(t)
	other.imports(d.export(), Options{})
	if !reflect.DeepEqual(other.entry("journeys/loop.yaml").Document, d.entry("journeys/loop.yaml").Document) {
		t.Errorf("the journey changed on its way:\n%s", d.export()["journeys/loop.yaml"])
	}
}
