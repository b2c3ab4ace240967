package demo

import (
	"net/http"
	"strings"
)

// The shop's one account. The sign-in page shows it, so it is no secret.
var customer = recipient{Name: "Robin Vale", Email: "robin@example.com"}

const customerPassword = "warm-light-42"

type signInForm struct {
	Email, Problem          string
	DemoEmail, DemoPassword string
}

func (s *shop) showSignIn(v *visit) { renderSignIn(v, http.StatusOK, "") }

func renderSignIn(v *visit, status int, problem string) {
	v.render(status, "sign-in", "Welcome back", signInForm{v.field("email"), problem, customer.Email, customerPassword})
}

func (s *shop) signIn(v *visit) {
	if !strings.EqualFold(v.field("email"), customer.Email) || v.r.Form.Get("password") != customerPassword {
		renderSignIn(v, http.StatusUnprocessableEntity, "Wrong email or password")
		return
	}
	v.signedIn = true
	v.redirect("/")
}

func (s *shop) signOut(v *visit) {
	v.signedIn, v.cart, v.orders = false, cart{}, nil
	v.toast = "You have signed out"
	v.redirect("/")
}
