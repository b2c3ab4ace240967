package journey_test

import (
	"reflect"
	"strings"
	"testing"

	"approxima/internal/journey"
)

func TestRewrittenReachesEveryTextOfACopy(t *testing.T) {
	build := func(text string) journey.Op {
		target := func() *journey.Target {
			return &journey.Target{Name: text, Column: text, CSS: text, Noun: "card", Within: &journey.Target{Name: text}, Anchor: &journey.Target{Name: text}}
		}
		return journey.Op{Kind: journey.Expect, Target: target(), To: target(), Values: []string{text, text}, Check: &journey.Check{Name: text, Value: text, Other: target()}}
	}
	op := build("tea")
	if got := op.Rewritten(strings.ToUpper); !reflect.DeepEqual(got, build("TEA")) {
		t.Errorf("a text was missed: %+v", got)
	}
	if !reflect.DeepEqual(op, build("tea")) {
		t.Error("the original changed")
	}
}

func TestCaptions(t *testing.T) {
	pay := &journey.Target{Name: "Pay", Role: journey.RoleButton}
	for want, op := range map[string]journey.Op{
		`Click the 2nd "Edit" link in the "Ann" row`: {Kind: journey.Click, Target: &journey.Target{
			Name: "Edit", Role: journey.RoleLink, Ordinal: 2, Within: &journey.Target{Name: "Ann", Role: journey.RoleRow},
		}},
		`Click the icon left of the "Pay" button`:   {Kind: journey.Click, Target: &journey.Target{Role: journey.RoleIcon, Relation: journey.LeftOf, Anchor: pay}},
		`Hover over the 12th card`:                  {Kind: journey.Hover, Target: &journey.Target{Role: journey.RoleItem, Noun: "card", Ordinal: 12}},
		`Click the 2nd last row`:                    {Kind: journey.Click, Target: &journey.Target{Role: journey.RoleRow, Ordinal: -2}},
		`Enter "a\b"c"`:                             {Kind: journey.Fill, Values: []string{`a\b"c`}},
		`Resize to 800×600`:                         {Kind: journey.Viewport, Values: []string{"800", "600"}},
		`Store the URL as $LAST`:                    {Kind: journey.Store, Values: []string{"LAST"}, Check: &journey.Check{Subject: journey.URL}},
		`Expect the page not to show "Draft"`:       {Kind: journey.ExpectNot, Check: &journey.Check{Subject: journey.Text, Compare: journey.Contains, Value: "Draft"}},
		`Expect the "Pay" button not to be enabled`: {Kind: journey.ExpectNot, Target: pay, Check: &journey.Check{Subject: journey.State, Name: journey.Enabled}},
		`Expect a dialog to appear`:                 {Kind: journey.Expect, Check: &journey.Check{Subject: journey.DialogText}},
	} {
		if got := op.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDescribed(t *testing.T) {
	for _, c := range []struct {
		target journey.Target
		want   bool
	}{
		{journey.Target{Name: "response body"}, true},
		{journey.Target{Name: "Response body", Quoted: true}, false},
		{journey.Target{Name: "Pay", Role: journey.RoleButton}, false},
		{journey.Target{Name: "orders", Role: journey.RoleTable}, true},
		{journey.Target{Role: journey.RoleTable}, false},
		{journey.Target{CSS: "#body"}, false},
	} {
		if got := c.target.Described(); got != c.want {
			t.Errorf("%s is described: %t", &c.target, got)
		}
	}
}
