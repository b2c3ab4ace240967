//go:build linux

package bench

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	password    = "tulip-Harbour-42"
	firstOrder  = 10001
	signInSteps = `name: %[1]s
start: /login
steps:
  - Enter "%[1]s" in the Email field
  - Enter $PASSWORD in the Password field
  - Click "Sign in"
  - Click the "Orders" link
`
)

// taskSteps are three steps for each thing that can be done at the desk. playwright/journeys.mjs has the same.
var taskSteps = map[string][3]string{
	"ship":     {`Click "Ship" in the "Order VALUE" row`, `I should see "Shipment VALUE is on its way"`, `The "Order VALUE" row should contain "Shipped"`},
	"note":     {`Enter "VALUE" in the Note field`, `Click "Add note"`, `I should see "Noted: VALUE"`},
	"archive":  {`Tick the checkbox in the "Order VALUE" row`, `Click "Archive selected"`, `I should see "Archived VALUE"`},
	"refund":   {`Click the "Order VALUE" link`, `Click "Refund"`, `I should see "Refunded VALUE"`},
	"delivery": {`Select "VALUE" from the Delivery dropdown`, `Click "Save delivery"`, `I should see "Orders now go by VALUE"`},
}

// task is one change: what a journey asks for, and what the app must receive.
type task struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// errand is a journey, in terms that both sides share.
type errand struct {
	Email string `json:"email"`
	Tasks []task `json:"tasks"`
}

// workload is the size of a run. A journey has four steps, and three more for each task.
type workload struct{ journeys, tasks, rows int }

// plan begins its first twenty journeys with the twenty ordered pairs of different tasks, on rows all over the table.
func (w workload) plan() []errand {
	kinds := []string{"ship", "note", "archive", "refund", "delivery"}
	journeys := make([]errand, w.journeys)
	for i := range journeys {
		journeys[i].Email = fmt.Sprintf("clerk%d@example.com", i+1)
		for j := range w.tasks {
			next := task{kinds[(i+j*(1+i/5%4))%5], strconv.Itoa(firstOrder + (i*733+j*389)%w.rows)}
			switch next.Kind {
			case "note":
				next.Value = "Call about " + next.Value
			case "delivery":
				next.Value = []string{"Express", "Courier", "Pickup"}[(i+j)%3]
			}
			journeys[i].Tasks = append(journeys[i].Tasks, next)
		}
	}
	return journeys
}

func (j errand) inEnglish() string {
	var file strings.Builder
	fmt.Fprintf(&file, signInSteps, j.Email)
	for _, t := range j.Tasks {
		for _, step := range taskSteps[t.Kind] {
			fmt.Fprintf(&file, "  - '%s'\n", strings.ReplaceAll(step, "VALUE", t.Value))
		}
	}
	return file.String()
}
