package demo

import (
	"bytes"
	"net/http"
	"strings"
)

// visit is one request, with its session locked.
type visit struct {
	*session
	shop *shop
	w    http.ResponseWriter
	r    *http.Request
}

// page is what every template is given.
type page struct {
	Name, Title string
	Labels      labels
	// Customer is the first name of whoever is signed in.
	Customer     string
	Cart         cart
	Query, Toast string
	Data         any
}

func (s *shop) handle(action func(*visit)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'")
		w.Header().Set("Cache-Control", "no-store")
		if err := r.ParseForm(); err != nil {
			http.Error(w, "The form could not be read: "+err.Error(), http.StatusBadRequest)
			return
		}
		session := s.sessions.of(w, r)
		session.mu.Lock()
		defer session.mu.Unlock()
		action(&visit{session: session, shop: s, w: w, r: r})
	}
}

func (v *visit) field(name string) string { return strings.TrimSpace(v.r.Form.Get(name)) }

func (v *visit) render(status int, name, title string, data any) {
	shown := page{Name: name, Title: title, Labels: v.shop.labels, Cart: v.cart, Query: v.field("q"), Toast: v.toast, Data: data}
	if v.signedIn {
		shown.Customer, _, _ = strings.Cut(customer.Name, " ")
	}
	v.toast = ""
	var body bytes.Buffer
	for _, part := range []string{"top", name, "bottom"} {
		if err := v.shop.templates.ExecuteTemplate(&body, part, shown); err != nil {
			http.Error(v.w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = body.WriteTo(v.w) // A browser that has left needs no answer.
}

func (v *visit) redirect(path string) { http.Redirect(v.w, v.r, path, http.StatusSeeOther) }

func (v *visit) notFound() { v.render(http.StatusNotFound, "missing", "Page not found", nil) }
