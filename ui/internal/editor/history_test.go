package editor_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"approxima/internal/catalog"
	"approxima/ui/internal/uitest"
)

func get(t *testing.T, server *uitest.Server, path string) (int, *goquery.Document) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+path, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	page, err := goquery.NewDocumentFromReader(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, page
}

func TestHistoryComparesWithWhatWasCurrentAcrossPages(t *testing.T) {
	server, app := start(t)
	entry := server.AddJourney(t, app, "Order", "Click 1")
	save := func(base, number int) map[string]any {
		return map[string]any{"name": "Order", "revision": base, "steps": []string{fmt.Sprint("Click ", number)}}
	}
	uitest.Call[catalog.Entry](t, server, "PUT /journeys/"+entry.ID, save(1, 2))
	if status, answer := server.Send(t, "PUT /journeys/"+entry.ID, save(1, 3)); status != http.StatusConflict {
		t.Fatalf("a stale save gave %d %s", status, answer)
	}
	for base, number := 2, 4; number < 24; base, number = number, number+1 {
		uitest.Call[catalog.Entry](t, server, "PUT /journeys/"+entry.ID, save(base, number))
	}

	_, page := get(t, server, "/journeys/"+entry.ID+"/history")
	oldest := page.Find(".revision").Last()
	if got := oldest.Find("h2, del, ins").Text(); got != "Revision 4"+"Click 2"+"Click 4" {
		t.Errorf("the page ends with %q", got)
	}
	_, page = get(t, server, "/journeys/"+entry.ID+"/history?page=2")
	if got := page.Find("h2[id^=revision], .badge").Text(); got != "Revision 3"+"Refused"+"Revision 2"+"Revision 1" {
		t.Errorf("the second page has %q", got)
	}
}
