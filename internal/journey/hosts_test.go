package journey

import "testing"

func TestOnlyTheAppsHostsGetItsConnection(t *testing.T) {
	job := Job{
		BaseURL: "https://Shop.test/en", Journey: Journey{Start: "http://$ADMIN/100%"}, Variables: map[string]string{"ADMIN": "admin.test"},
		AllowedHosts: []string{"*.corp.test", "api.test", "localhost:3000"}, Credential: &Credential{Hosts: []string{"sso.corp.test", "shop.test"}},
	}
	for address, want := range map[string]bool{
		"https://shop.test/cart": true, "https://shop.test:443": true, "http://shop.test/": false, "https://shop.test:8443/": false,
		"https://auth.shop.test/": false, "https://myshop.test/": false, "https://shop.test@other.test/": false, `https://other.test\@shop.test/`: false,
		"http://admin.test/": true, "https://admin.test/": true, "http://api.test:81/": true, "http://localhost:3000/": true, "http://localhost:8080/": false,
		"https://cdn.corp.test/": true, "https://corp.test/": false, "https://sso.corp.test/": false, "/path?next=https://shop.test": false, "": false,
	} {
		if got := job.Setup().IsApp(address); got != want {
			t.Errorf("%s: got %t", address, got)
		}
	}
}
