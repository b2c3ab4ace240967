package api_test

import "testing"

func TestShadowingAndComparisons(t *testing.T) {
	converse(t).make(t, addShop,
		exchange{route: "GET /apps/<app>/shadowing", status: 200, want: want{"on": "false", "percent": "100", "obstacle": "No model.*"}},
		exchange{route: "PUT /apps/<app>/shadowing", body: `{"on": true, "percent": 25}`, status: 200, want: want{"on": "true", "daily_cap_usd": "5"}},
		exchange{route: "PUT /apps/<app>/shadowing", body: `{"percent": 0, "daily_cap_usd": -1}`, status: 422, want: want{"fields.percent": ".+", "fields.daily_cap_usd": ".+"}},
		exchange{route: "PUT /apps/none/shadowing", body: `{"on": true}`, status: 404},
		exchange{route: "POST /apps/<app>/comparisons", status: 409, want: want{"error": "No model.*"}},
		exchange{route: "PUT /settings/model", body: `{"model": "local/fake", "url": "<shop>"}`, status: 200},
		exchange{route: "GET /apps/<app>/shadowing", status: 200, want: want{"percent": "25", "obstacle": ""}},
		exchange{route: "POST /apps/<app>/journeys", body: `{"name": "Plain", "steps": ["Reload"]}`, status: 201},
		exchange{route: "POST /apps/<app>/comparisons", status: 409, want: want{"error": ".*Plain: All of its steps.*"}},
		exchange{route: "POST /apps/<app>/comparisons", body: `{"repeats": 11, "mode": "offline"}`, status: 422, want: want{"fields.repeats": ".+", "fields.mode": ".+"}},
		exchange{route: "POST /apps/<app>/comparisons", body: `{"b": "v1"}`, status: 422, want: want{"fields.b": ".*different.*"}},
		exchange{route: "POST /apps/<app>/comparisons", body: `{"a": "v0"}`, status: 422, want: want{"fields.a": ".*v1, v2.*"}},
		exchange{route: "POST /apps/<app>/comparison-plan", body: `{"mode": "model", "repeats": 3}`, status: 200, want: want{"runs": "6", "a": "v1", "b": "v2", "should_fail": "0"}},
		exchange{route: "POST /apps/<app>/comparisons", body: `{"mode": "model", "repeats": 10}`, status: 201, keep: "<comparison>", want: want{"status": "running", "planned": "10"}},
		exchange{route: "POST /comparisons/<comparison>/cancel", status: 200, want: want{"status": "cancelled", "ended": "10", "result.winner": ""}},
		exchange{route: "GET /comparisons/<comparison>/pairs?per_page=2&page=2", status: 200, want: want{"items.#.first": `\["a","b"\]`, "total": "10"}},
		exchange{route: "GET /apps/<app>/comparisons", status: 200, want: want{"items.#.name": `\["All journeys"\]`, "items.0.result": ""}},
		exchange{route: "GET /runs", status: 200, want: want{"total": "0"}},
		exchange{route: "DELETE /apps/<app>", status: 204},
		exchange{route: "GET /comparisons/<comparison>", status: 404},
		exchange{route: "GET /comparisons/<comparison>/pairs", status: 404},
	)
}
