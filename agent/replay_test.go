package agent_test

import (
	"testing"

	"approxima/internal/journey"
)

const shop = `<h1>Lamps</h1><div id="cards"></div><p>Total: <b id="total">$5.00</b></p><script>
let total = 5;
for (const [name, price] of [['Floor lamp', 40], ['Desk lamp', 18], ['Wall lamp', 25]]) {
  $('#cards').insertAdjacentHTML('beforeend', '<div class="card"><h3>' + name + '</h3><p class="price">$' + price + '.00</p><button>Add to cart</button></div>');
  $('.card:last-child button').onclick = () => { did(name); total += price; $('#total').textContent = '$' + total + '.00'; };
}
</script>`

const addCheapest = `
remember {"ref": <"Total>, "as": "BEFORE"}
remember {"ref": <"$18.00">, "as": "PRICE"}
remember {"ref": <"$40.00">, "as": "PRICES", "every": true}
click {"ref": <"Desk lamp" … button>, "why": "Adding the cheapest lamp"}
done {"checks": [{"ref": <"Total>, "value": "= $BEFORE + $PRICE"}, {"ref": <"$18.00">, "value": "= min($PRICES)"}]}`

const approve = `verdict {"answer": "yes"}`

func TestARelationIsCheckedOnEveryReplay(t *testing.T) {
	a := newApp(t, shop, "Add the cheapest lamp and verify the total updates")
	a.expect(a.run(a.model(addCheapest, approve)), journey.Passed, "", "Desk lamp")

	a.change("let total = 5", "let total = 7")
	a.change("$5.00", "$7.00")
	a.change("18]", "19]")
	replayed := a.run(nil)
	a.expect(replayed, journey.Passed, "", "Desk lamp")
	if replayed.Steps[0].By != journey.ByReplay || replayed.ModelCalls != 0 {
		t.Errorf("got %+v", replayed)
	}

	a.change("25]", "12]")
	a.expect(a.run(nil), journey.Failed, `"12"`, "Desk lamp")

	a.change("total += price", "total += 2 * price")
	a.expect(a.run(a.model()), journey.Failed, `to be "26", but saw "$45.00"`, "Desk lamp")
}

func TestANewPhraseOutlivesItsSelector(t *testing.T) {
	a := newApp(t, `<h1>Desk</h1><button onclick="did('in'); $('span').append('Hello, Robin')">Enter</button><span class="muted"></span>`, "Get inside somehow")
	a.teach(`click {"ref": <button>}`, `done {"checks": [{"ref": <"Hello, Robin">, "value": "Hello, Robin"}]}`)
	a.change(`"muted"`, `"quiet"`)
	a.expect(a.run(nil), journey.Passed, "", "in")
	a.change("Hello, Robin", "Hello, undefined")
	a.expect(a.run(nil), journey.Failed, "Hello, Robin", "in")
}

func TestAPhraseElsewhereDoesNotExcuseItsElement(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	a.teach(clickSave + `done {"checks": [{"ref": <"Unsaved>, "value": "All stored"}]}`)
	a.change(brokenStore, `$('h1').textContent = 'All stored';`)
	a.expect(a.run(nil), journey.Failed, "Unsaved changes", "save")
}

func TestANamesakeDoesNotStandInForARecordedElement(t *testing.T) {
	const button = `<button onclick="did('button'); this.after('File sent')">Export</button>`
	a := newApp(t, `<nav><a href="#" onclick="did('link')">Export</a></nav>`+button, "Get the data out somehow")
	a.teach(`click {"ref": <button>}` + "\n" + `done {"checks": [{"value": "File sent"}]}`)
	a.change(button, "")
	a.expect(a.run(nil), journey.Failed, "Export")
}

func TestWhatTheJourneyEnteredIsCheckedWhereItBelongs(t *testing.T) {
	const adding = `$('span').append($('input').value)`
	a := newApp(t, `<h1>Desk</h1><input aria-label="Task"><button onclick="`+adding+`">Add</button><span class="tasks"></span>`,
		`Enter "Buy milk" in the Task field`, "Get it onto the list somehow")
	a.teach(`click {"ref": <button>}`, `done {"checks": [{"ref": <"Buy milk">, "value": "Buy milk"}]}`)
	a.change(adding, `$('h1').append(': no room for ', $('input').value); $('span').append('None')`)
	a.expect(a.run(nil), journey.Failed, "Buy milk")
}

func TestHealingDoesNotTakeANamesake(t *testing.T) {
	const button = `<button onclick="did('button'); this.after('File sent')">Export</button>`
	a := newApp(t, `<nav><a href="#" onclick="did('link')">Export</a></nav>`+button, "Get the data out somehow")
	a.teach(`click {"ref": <button>}` + "\n" + `done {"checks": [{"value": "File sent"}]}`)
	a.change(button, "")
	a.refuses(`click {"ref": <link "Export">}`, "was already there")
}
