package demo

import (
	"net/http"
	"net/mail"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

const expressFee money = 9_00

const (
	mostFieldLetters = 200
	// mostOrders bounds a session. Past it, the oldest order is forgotten.
	mostOrders = 50
)

var countries = []string{"United States", "Canada", "Germany", "Japan", "United Kingdom"}

type recipient struct{ Name, Email, Address, Country string }

type checkoutForm struct {
	recipient
	Express bool
	// Problems holds a message for each field that needs mending.
	Problems map[string]string
}

func (checkoutForm) Countries() []string { return countries }

func (checkoutForm) ExpressFee() money { return expressFee }

func (s *shop) showCheckout(v *visit) {
	if len(v.cart.Lines) == 0 {
		v.redirect("/cart")
		return
	}
	var form checkoutForm
	if v.signedIn {
		form.recipient = customer
	}
	v.render(http.StatusOK, "checkout", "Delivery details", form)
}

func (s *shop) placeOrder(v *visit) {
	if len(v.cart.Lines) == 0 {
		v.redirect("/cart")
		return
	}
	form := checkoutForm{
		recipient: recipient{v.field("name"), v.field("email"), v.field("address"), v.field("country")},
		Express:   v.field("delivery") == "express",
	}
	if form.Problems = form.problems(); len(form.Problems) > 0 {
		v.render(http.StatusUnprocessableEntity, "checkout", "Delivery details", form)
		return
	}
	placed := order{cart: v.cart, Number: earlierOrder.Number + 1, Placed: time.Now(), To: form.recipient, Status: "Paid"}
	if form.Express {
		placed.Shipping = expressFee
	}
	if len(v.orders) > 0 {
		placed.Number = v.orders[0].Number + 1
	}
	v.orders = append([]order{placed}, v.orders[:min(len(v.orders), mostOrders-1)]...)
	v.cart = cart{}
	v.redirect("/orders/" + strconv.Itoa(placed.Number))
}

func (r recipient) problems() map[string]string {
	problems := map[string]string{}
	if r.Name == "" {
		problems["name"] = "Enter your name"
	}
	if address, err := mail.ParseAddress(r.Email); err != nil || address.Address != r.Email {
		problems["email"] = "Enter a valid email"
	}
	if r.Address == "" {
		problems["address"] = "Enter a delivery address"
	}
	if !slices.Contains(countries, r.Country) {
		problems["country"] = "Choose a country that we deliver to"
	}
	for field, value := range map[string]string{"name": r.Name, "email": r.Email, "address": r.Address} {
		if utf8.RuneCountInString(value) > mostFieldLetters {
			problems[field] = "Use at most " + strconv.Itoa(mostFieldLetters) + " characters"
		}
	}
	return problems
}
