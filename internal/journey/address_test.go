package journey

import "testing"

func TestAPathIsPutUnderTheBaseOnce(t *testing.T) {
	const origin = "http://app.test"
	for _, c := range []struct{ base, path, want string }{
		{"", "/cart", "/cart"},
		{"/", "cart", "/cart"},
		{"/shop/", "/cart", "/shop/cart"},
		{"/shop/", "/", "/shop/"},
		{"/shop/", "/shop/cart", "/shop/cart"},
		{"/shop/", "/shop/?page=2", "/shop/?page=2"},
		{"/shop", "/shop?page=2", "/shop?page=2"},
		{"/shop", "#top", "/shop#top"},
		{"/shop", "/shopping", "/shop/shopping"},
		{"/shop", "shop/cart", "/shop/shop/cart"},
		{"/my%20shop", "/my%20shop/cart", "/my%20shop/cart"},
	} {
		base := origin + c.base
		got, err := AddressOf(base, c.path)
		if err != nil || got != origin+c.want {
			t.Errorf("%s under %s is %s, %v; want %s", c.path, c.base, got, err, c.want)
		}
		if replayed, err := AddressOf(base, PathOf(base, got)); err != nil || replayed != got {
			t.Errorf("%s under %s is replayed as %s, %v", got, c.base, replayed, err)
		}
	}
}
