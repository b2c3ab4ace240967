package api_test

import "testing"

func TestCredentialsAndTheirLogins(t *testing.T) {
	c := converse(t)
	c.make(t, addShop,
		exchange{route: "POST /apps/<app>/credentials", body: `{"name": "customer", "username": "mira", "password": "` + secretValue + `"}`, status: 201, keep: "<credential>",
			want: want{"password": `\$CUSTOMER_PASSWORD`}},
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "Buy", "credential": "guest"}`, status: 422, want: want{"fields.credential": ".*customer.*"}},
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "Buy", "credential": "customer"}`, status: 201, keep: "<journey>"},
		exchange{route: "PUT /credentials/<credential>/login", body: `{"state": 7}`, status: 422, want: want{"fields.state": ".+"}},
		exchange{route: "PUT /credentials/<credential>/login", body: `{"state": {"token": "` + secretValue + `"}}`, status: 200, want: want{"logins.0.origin": "<shop>"}},
		exchange{route: "POST /credentials/<credential>/try", body: `{"environment": "moon"}`, status: 422, want: want{"fields.environment": ".+"}},
	)
	_, read := c.Send(t, c.fill("GET /credentials/<credential>"), nil)
	c.make(t,
		exchange{route: "PUT /credentials/<credential>", body: string(read), status: 200, want: want{"logins.#": "1"}},
		exchange{route: "DELETE /credentials/<credential>/login", status: 204},
		exchange{route: "GET /apps/<app>/credentials", status: 200, want: want{"items.#.used_by.0.id": `\["<journey>"\]`, "items.#.logins": `\[\]`}},
		exchange{route: "DELETE /credentials/<credential>", status: 409, want: want{"error": ".*Buy.*"}},
		exchange{route: "DELETE /journeys/<journey>", status: 204},
		exchange{route: "DELETE /credentials/<credential>", status: 204},
		exchange{route: "PATCH /apps/<app>", body: `{"limits": {"turn_limit": 5}}`, status: 200, want: want{"limits.turn_limit": "5"}},
	)
}
