package demo

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	couponCode    = "WELCOME20"
	couponPercent = 20
	mostOfOne     = 99
)

type line struct {
	Product  product
	Quantity int
}

func (l line) Amount() money { return l.Product.Price * money(l.Quantity) }

type cart struct {
	Lines      []line
	percentOff int
}

func (c cart) Count() int {
	count := 0
	for _, line := range c.Lines {
		count += line.Quantity
	}
	return count
}

func (c cart) Subtotal() money {
	var sum money
	for _, line := range c.Lines {
		sum += line.Amount()
	}
	return sum
}

func (c cart) Discount() money { return c.Subtotal() * money(c.percentOff) / 100 }

func (c cart) Total() money { return c.Subtotal() - c.Discount() }

func (c cart) indexOf(slug string) int {
	return slices.IndexFunc(c.Lines, func(l line) bool { return l.Product.Slug == slug })
}

func (s *shop) showCart(v *visit) { renderCart(v, http.StatusOK, "") }

func renderCart(v *visit, status int, problem string) { v.render(status, "cart", "Your cart", problem) }

// addToCart answers the page's script in JSON, and a plain form with the cart.
func (s *shop) addToCart(v *visit) {
	added, exists := findProduct(v.field("product"))
	if !exists {
		v.notFound()
		return
	}
	message := added.Name + " added to your cart"
	switch i := v.cart.indexOf(added.Slug); {
	case i < 0:
		v.cart.Lines = append(v.cart.Lines, line{added, 1})
	case v.cart.Lines[i].Quantity < mostOfOne:
		v.cart.Lines[i].Quantity++
	default:
		message = fmt.Sprintf("We can send at most %d of these", mostOfOne)
	}
	if v.r.Header.Get("Accept") != "application/json" {
		v.toast = message
		v.redirect("/cart")
		return
	}
	v.w.Header().Set("Content-Type", "application/json")
	// A browser that has left needs no answer.
	_ = json.NewEncoder(v.w).Encode(map[string]any{"message": message, "count": v.cart.Count()})
}

func (s *shop) setQuantity(v *visit) {
	quantity, err := strconv.Atoi(v.field("quantity"))
	if err != nil || quantity < 1 || quantity > mostOfOne {
		renderCart(v, http.StatusUnprocessableEntity, fmt.Sprintf("Choose a quantity from 1 to %d", mostOfOne))
		return
	}
	if i := v.cart.indexOf(v.field("product")); i >= 0 {
		v.cart.Lines[i].Quantity = quantity
	}
	v.redirect("/cart")
}

func (s *shop) removeFromCart(v *visit) {
	// Planted: the shop says that it removed the item, and keeps it.
	if i := v.cart.indexOf(v.field("product")); i >= 0 && !s.bugs {
		v.cart.Lines = slices.Delete(v.cart.Lines, i, i+1)
	}
	v.toast = "Item removed"
	v.redirect("/cart")
}

func (s *shop) applyCoupon(v *visit) {
	if !strings.EqualFold(v.field("code"), couponCode) {
		renderCart(v, http.StatusUnprocessableEntity, "That code is not valid")
		return
	}
	v.cart.percentOff = couponPercent
	if s.bugs {
		v.cart.percentOff = 15 // Planted: less than the banner promises.
	}
	v.toast = "Coupon applied"
	v.redirect("/cart")
}
