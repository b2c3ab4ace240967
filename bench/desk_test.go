//go:build linux

package bench

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

//go:embed desk
var deskFiles embed.FS

var (
	deskPages   = template.Must(template.ParseFS(deskFiles, "desk/pages.html"))
	deskAnswers = map[string]string{"ship": "Shipment %s is on its way", "note": "Noted: %s", "archive": "Archived %s", "delivery": "Orders now go by %s"}
)

// desk is the app that both sides test. It answers at once, and keeps what it really received.
type desk struct {
	url string
	// beforeChange, if set, may hold each change back.
	beforeChange func()

	mu sync.Mutex
	// received has the changes of each user who signed in.
	received     map[string][]task
	firstRequest time.Time
}

func openDesk(b *testing.B, rows int) *desk {
	d := &desk{received: map[string][]task{}}
	show := func(w http.ResponseWriter, page string, data any) {
		if err := deskPages.ExecuteTemplate(w, page, data); err != nil {
			b.Error(err)
		}
	}
	// The table is drawn once, so that the app takes little of the machine.
	beforeMessage, afterMessage := ordersPage(b, rows)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /desk/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		http.ServeFileFS(w, r, deskFiles, r.URL.Path)
	})
	routes.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		d.mu.Lock()
		if d.firstRequest.IsZero() {
			d.firstRequest = time.Now()
		}
		d.mu.Unlock()
		show(w, "login", nil)
	})
	routes.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") != password {
			http.Error(w, "Wrong password", http.StatusForbidden)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("email")})
		http.Redirect(w, r, "/home", http.StatusSeeOther)
	})
	routes.HandleFunc("GET /home", func(w http.ResponseWriter, r *http.Request) { show(w, "home", userOf(r)) })
	routes.HandleFunc("GET /orders/{number}", func(w http.ResponseWriter, r *http.Request) { show(w, "order", r.PathValue("number")) })
	routes.HandleFunc("GET /orders", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s%s%s", beforeMessage, template.HTMLEscapeString(r.FormValue("message")), afterMessage)
	})
	routes.HandleFunc("POST /{kind}", d.change)
	server := httptest.NewServer(routes)
	b.Cleanup(server.Close)
	d.url = server.URL
	return d
}

func ordersPage(b *testing.B, rows int) (beforeMessage, afterMessage []byte) {
	type order struct {
		Number, Total int
		Customer      string
	}
	customers := []string{"Ada Okafor", "Bruno Lindt", "Chen Wei", "Dara Novak", "Elif Kaya", "Farid Haddad", "Greta Moe"}
	orders := make([]order, rows)
	for i := range orders {
		orders[i] = order{firstOrder + i, 12 + i*37%480, customers[i%len(customers)]}
	}
	var page bytes.Buffer
	if err := deskPages.ExecuteTemplate(&page, "orders", map[string]any{"Message": "MESSAGE", "Orders": orders}); err != nil {
		b.Fatal(err)
	}
	beforeMessage, afterMessage, _ = bytes.Cut(page.Bytes(), []byte("MESSAGE"))
	return beforeMessage, afterMessage
}

func userOf(r *http.Request) string {
	if cookie, err := r.Cookie("user"); err == nil {
		return cookie.Value
	}
	return "nobody"
}

func (d *desk) change(w http.ResponseWriter, r *http.Request) {
	if d.beforeChange != nil {
		d.beforeChange()
	}
	asked := task{r.PathValue("kind"), r.FormValue("value")}
	d.mu.Lock()
	d.received[userOf(r)] = append(d.received[userOf(r)], asked)
	d.mu.Unlock()
	if asked.Kind == "refund" {
		http.Redirect(w, r, "/orders?message=Refunded+"+asked.Value, http.StatusSeeOther)
		return
	}
	fmt.Fprintf(w, deskAnswers[asked.Kind], asked.Value)
}

// settle returns what the desk has had since it was last asked.
func (d *desk) settle() (received map[string][]task, firstRequest time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	received, firstRequest = d.received, d.firstRequest
	d.received, d.firstRequest = map[string][]task{}, time.Time{}
	return received, firstRequest
}
