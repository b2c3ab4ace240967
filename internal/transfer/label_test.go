package transfer

import (
	"strings"
	"testing"

	"approxima/internal/catalog"
)

func TestTheWorkerLabelTravelsBothWays(t *testing.T) {
	t.Parallel()
	labelled := func(label string) checkout {
		return shop().edited(settingsFile, "name: Shop\n", "name: Shop\nworker_label: "+label+"\n")
	}
	d := newDashboard(t)
	if d.imports(labelled("eu-west"), Options{}); d.app().WorkerLabel != "eu-west" {
		t.Fatalf("got %+v", d.app())
	}
	if _, err := Import(t.Context(), d.w, labelled("eu.west").fs(), Options{}); err == nil || !strings.Contains(err.Error(), `"eu.west" cannot be a label`) {
		t.Errorf("got %v", err)
	}
	// YAML would read this one as a number.
	_, err := d.w.UpdateApp(t.Context(), d.app().ID, catalog.AppFields{WorkerLabel: new("010")})
	d.must(err)
	d.wants(labelled("eu-west"), "keep app worker label")
	other := newDashboard(t)
	if other.imports(d.export(), Options{}); other.app().WorkerLabel != "010" {
		t.Errorf("got %+v", other.app())
	}
	if d.imports(shop(), forced); d.app().WorkerLabel != "" {
		t.Errorf("got %+v", d.app())
	}
}
