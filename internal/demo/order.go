package demo

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
)

type order struct {
	cart
	Number   int
	Placed   time.Time
	To       recipient
	Shipping money
	Status   string
}

func (o order) Total() money { return o.cart.Total() + o.Shipping }

func (o order) Date() string { return o.Placed.Format("Jan 2, 2006") }

// earlierOrder gives the account a history.
var earlierOrder = order{
	cart:   cart{Lines: []line{{products[len(products)-1], 1}}},
	Number: 1041,
	Placed: time.Date(2026, time.March, 14, 0, 0, 0, 0, time.UTC),
	To:     recipient{customer.Name, customer.Email, "12 Alder Lane, Portland", countries[0]},
	Status: "Delivered",
}

// history lists the visitor's orders, the newest first.
func (v *visit) history() []order {
	if v.signedIn {
		return slices.Concat(v.orders, []order{earlierOrder})
	}
	return v.orders
}

// requestedOrder answers with a 404 itself when there is none.
func (v *visit) requestedOrder() (order, bool) {
	for _, candidate := range v.history() {
		if strconv.Itoa(candidate.Number) == v.r.PathValue("number") {
			return candidate, true
		}
	}
	v.notFound()
	return order{}, false
}

func (s *shop) listOrders(v *visit) {
	if !v.signedIn {
		v.redirect("/sign-in")
		return
	}
	v.render(http.StatusOK, "orders", "Order history", v.history())
}

func (s *shop) showOrder(v *visit) {
	if found, exists := v.requestedOrder(); exists {
		v.render(http.StatusOK, "order", "Thank you for your order", found)
	}
}

func (s *shop) sendReceipt(v *visit) {
	found, exists := v.requestedOrder()
	if !exists {
		return
	}
	total := found.Total()
	if s.bugs {
		total = found.cart.Total() // Planted: the receipt forgets the shipping.
	}
	v.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	v.w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="receipt-%d.txt"`, found.Number))
	fmt.Fprintf(v.w, "Northlight\nReceipt for order %d, %s\n\n", found.Number, found.Date())
	for _, line := range found.Lines {
		fmt.Fprintf(v.w, "%d x %s: %s\n", line.Quantity, line.Product.Name, line.Amount())
	}
	fmt.Fprintf(v.w, "\nDiscount: %s\nShipping: %s\nTotal: %s\n", found.Discount(), found.Shipping, total)
}
