package demo

// labels names the controls in both designs.
type labels struct {
	Search, SortBy, AllProducts                    string
	SignIn, SignOut, Email, Password               string
	Cart, Orders, AddToCart, KeepShopping          string
	Quantity, Update, Remove, Coupon, Apply        string
	CheckOut, FullName, Address, Country           string
	Standard, Express, PlaceOrder, DownloadReceipt string
}

var usualLabels = labels{
	Search:          "Search",
	SortBy:          "Sort by",
	AllProducts:     "All products",
	SignIn:          "Sign in",
	SignOut:         "Sign out",
	Email:           "Email",
	Password:        "Password",
	Cart:            "Cart",
	Orders:          "Orders",
	AddToCart:       "Add to cart",
	KeepShopping:    "Keep shopping",
	Quantity:        "Quantity",
	Update:          "Update",
	Remove:          "Remove",
	Coupon:          "Coupon",
	Apply:           "Apply",
	CheckOut:        "Check out",
	FullName:        "Full name",
	Address:         "Address",
	Country:         "Country",
	Standard:        "Standard",
	Express:         "Express",
	PlaceOrder:      "Place order",
	DownloadReceipt: "Download receipt",
}
