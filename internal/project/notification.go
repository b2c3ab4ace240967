package project

import "approxima/internal/catalog"

var notificationKeys = []string{"when", "email", "webhook", "secret"}

func (d *document) notification(item field) catalog.Notification {
	var n catalog.Notification
	at, known := d.place(item), len(d.problems)
	for _, f := range d.fields(item, "- {when: failure, email: [team@example.com]}") {
		switch at.lines[f.key] = f.line; f.key {
		case "when":
			n.When = d.text(f)
		case "email":
			d.words(f, func(address string, _ int) { n.Email = append(n.Email, address) })
		case "webhook":
			n.Webhook = d.text(f)
		case "secret":
			n.Secret = d.exactText(f)
		default:
			d.strayKey(f, notificationKeys)
		}
	}
	n, invalid := n.Check()
	if len(d.problems) == known {
		d.refuse(at, invalid)
	}
	return n
}
