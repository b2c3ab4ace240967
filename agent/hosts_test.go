package agent_test

import (
	"testing"

	"approxima/internal/journey"
)

func TestTheAgentOpensOnlyAllowedHosts(t *testing.T) {
	a := newApp(t, `<h1>Home</h1><script>if (location.origin == OTHER_SITE) { did('left'); document.write('<p>Partner portal</p>'); }</script>`, "Get to the partner somehow")
	visit := `navigate {"url": "` + a.otherSite() + `"}` + "\n" + `done {"checks": [{"value": "Partner portal"}]}`
	a.refuses(visit, "allowed_hosts")
	a.job.AllowedHosts = []string{"localhost"}
	a.expect(a.run(a.model(visit)), journey.Passed, "", "left")

	// A recording is the model's work, so it is held to the same hosts.
	a.job.AllowedHosts = nil
	a.expect(a.run(nil), journey.Indeterminate, "allowed_hosts")
}

func TestTheAppsOwnRedirectLeadsToAHostedCheckout(t *testing.T) {
	a := newApp(t, `<body><script>
const home = location.origin.replace('localhost', '127.0.0.1');
document.write({
  '/': '<button onclick="location = OTHER_SITE + \'/pay\'">Check out</button>',
  '/pay': '<h1>Payment</h1><iframe title="Card" src="' + home + '/card"></iframe>',
  '/card': '<label>Card number <input></label><button onclick="did($(\'input\').value); parent.postMessage(1, \'*\')">Pay</button>',
  '/thanks': '<h1>Payment received</h1>',
}[location.pathname]);
onmessage = () => location = home + '/thanks';
</script>`, "Settle the bill somehow")
	a.job.Timeout *= 5
	a.expect(a.run(a.model(`click {"ref": <button "Check out">}`, `fill {"ref": <field "Card number">, "text": "4242"}
click {"ref": <button "Pay">}
done {"checks": [{"value": "Payment received"}]}`)), journey.Passed, "", "4242")
	a.expect(a.run(nil), journey.Passed, "", "4242")
}
