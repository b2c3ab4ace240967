package demo

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// money is an amount in cents.
type money int

func (m money) String() string { return fmt.Sprintf("$%d.%02d", m/100, m%100) }

type product struct {
	Slug, Name, Category string
	Price                money
	Material, Story      string
}

var categories = []string{"Lighting", "Furniture", "Decor"}

var products = []product{
	{"desk-lamp", "Desk lamp", "Lighting", 48_00, "Enamelled steel",
		"A jointed arm puts warm light exactly where you are working, and stays where you leave it."},
	{"lounge-chair", "Lounge chair", "Furniture", 320_00, "Wool and walnut",
		"Deep, low and softly sprung, for the last chapter of the evening."},
	{"stoneware-mug", "Stoneware mug", "Decor", 14_00, "Dipped glaze",
		"Thick walls keep coffee hot. No two come out of the kiln quite alike."},
	{"pendant-light", "Pendant light", "Lighting", 89_00, "Spun brass",
		"A wide dome that lights the whole table and nobody's eyes."},
	{"oak-stool", "Oak stool", "Furniture", 75_00, "Oiled by hand",
		"Three legs never wobble. A seat, a step or a stand for a fern."},
	{"glass-vase", "Glass vase", "Decor", 32_00, "Mouth-blown",
		"A narrow neck makes three stems look like an arrangement."},
	{"floor-lamp", "Floor lamp", "Lighting", 129_00, "Linen and ash",
		"A tall tripod and a woven shade that fill a corner with soft light."},
	{"wall-clock", "Wall clock", "Decor", 45_00, "Bent beech",
		"A clear face and a silent movement, quiet enough for a bedroom."},
}

func findProduct(slug string) (product, bool) {
	for _, candidate := range products {
		if candidate.Slug == slug {
			return candidate, true
		}
	}
	return product{}, false
}

type sortOrder struct{ Value, Text string }

var sortOrders = []sortOrder{{"", "Featured"}, {"cheap", "Price: low to high"}, {"dear", "Price: high to low"}}

type listing struct {
	Products       []product
	Categories     []string
	SortOrders     []sortOrder
	Category, Sort string
}

func (s *shop) listProducts(v *visit) {
	list := listing{Categories: categories, SortOrders: sortOrders, Category: v.field("category"), Sort: v.field("sort")}
	query := v.field("q")
	for _, candidate := range products {
		if (list.Category == "" || list.Category == candidate.Category) && candidate.matches(query) {
			list.Products = append(list.Products, candidate)
		}
	}
	if list.Sort == "cheap" || list.Sort == "dear" {
		slices.SortFunc(list.Products, s.comparePrices)
	}
	if list.Sort == "dear" {
		slices.Reverse(list.Products)
	}
	title := cmp.Or(list.Category, "Good things for quiet rooms")
	if query != "" {
		title = "Results for “" + query + "”"
	}
	v.render(http.StatusOK, "products", title, list)
}

func (p product) matches(query string) bool {
	text := strings.ToLower(p.Name + " " + p.Category + " " + p.Material)
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

func (s *shop) comparePrices(a, b product) int {
	if s.bugs {
		// Planted: as text, $89.00 is dearer than $129.00.
		return cmp.Compare(a.Price.String(), b.Price.String())
	}
	return cmp.Compare(a.Price, b.Price)
}

func (s *shop) showProduct(v *visit) {
	found, exists := findProduct(v.r.PathValue("slug"))
	if !exists {
		v.notFound()
		return
	}
	v.render(http.StatusOK, "product", found.Name, found)
}
