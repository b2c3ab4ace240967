// Package demo is a small shop and the journeys that test it, both embedded.
package demo

import (
	"embed"
	"html/template"
	"io/fs"
	"net/http"
)

//go:embed journeys static templates
var files embed.FS

// Options vary the shop.
type Options struct {
	// Redesign changes the markup, order and look of every page, and none of the words.
	Redesign bool
	// Bugs plants four quiet faults: in sorting, the discount, removal from the cart and receipts.
	Bugs bool
}

// mostFormBytes is far more than the longest form needs.
const mostFormBytes = 64 << 10

type shop struct {
	bugs      bool
	labels    labels
	templates *template.Template
	sessions  *sessions
}

// Handler serves the shop from the root of a host. Every browser session has a
// cart and orders of its own, so journeys can run at once and again.
func Handler(options Options) http.Handler {
	design := "templates/classic.html"
	if options.Redesign {
		design = "templates/redesign.html"
	}
	s := &shop{
		bugs:      options.Bugs,
		labels:    usualLabels,
		templates: template.Must(template.ParseFS(files, "templates/art.html", design)),
		sessions:  newSessions(),
	}
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(files))
	for pattern, action := range map[string]func(*visit){
		"GET /{$}":                     s.listProducts,
		"GET /products/{slug}":         s.showProduct,
		"GET /sign-in":                 s.showSignIn,
		"POST /sign-in":                s.signIn,
		"POST /sign-out":               s.signOut,
		"GET /cart":                    s.showCart,
		"POST /cart/add":               s.addToCart,
		"POST /cart/quantity":          s.setQuantity,
		"POST /cart/remove":            s.removeFromCart,
		"POST /cart/coupon":            s.applyCoupon,
		"GET /checkout":                s.showCheckout,
		"POST /checkout":               s.placeOrder,
		"GET /orders":                  s.listOrders,
		"GET /orders/{number}":         s.showOrder,
		"GET /orders/{number}/receipt": s.sendReceipt,
		"/":                            (*visit).notFound,
	} {
		mux.Handle(pattern, s.handle(action))
	}
	return http.MaxBytesHandler(mux, mostFormBytes)
}

// Journeys is a project whose journeys pass on either design of the shop:
// approxima.yaml, the journeys beside it, and skills/.
func Journeys() fs.FS {
	journeys, err := fs.Sub(files, "journeys")
	if err != nil {
		panic(err) // Only a malformed name fails, and this one is constant.
	}
	return journeys
}
