package form

import (
	"fmt"
	"slices"
	"strings"

	"approxima/internal/datacheck"
)

// Item is what the steps on cookies and storage have in common. Place is the step's key.
type Item struct {
	Place, Name string
	Set         *string
	Expect      Value
	Save        string
	Delete      bool
}

// Noun names the item in a sentence.
func (i Item) Noun() string {
	return fmt.Sprintf("the %s %q", strings.Replace(i.Place, "_storage", " storage item", 1), i.Name)
}

func (i Item) title() string {
	switch {
	case i.Set != nil:
		return "Set " + i.Noun()
	case i.Delete:
		return "Delete " + i.Noun()
	case i.Save != "":
		return "Save " + i.Noun() + " as " + i.Save
	default:
		return "Check " + i.Noun()
	}
}

func (i Item) faults() map[string]string {
	faults := map[string]string{"save": savedNameFault(i.Save)}
	if i.Expect != nil {
		faults["expect"] = datacheck.ValueFault(i.Expect)
	}
	if howMany(i.Set != nil, i.Delete, i.Expect != nil || i.Save != "") != 1 {
		faults[i.Place] = "say what to do with it: set, delete, or expect and save"
	}
	if i.Name == "" {
		faults[i.Place] = "give its name"
	}
	return withoutBlanks(faults)
}

// Cookie is one of the browser's cookies.
type Cookie struct {
	Name     string  `json:"cookie" doc:"The cookie's name" example:"theme"`
	Set      *string `json:"set,omitempty" doc:"A value to give it" example:"dark"`
	Expect   Value   `json:"expect,omitempty" doc:"Its value, or a comparison such as {contains: x}, {exists: true} or {absent: true}" example:"dark"`
	Save     string  `json:"save,omitempty" doc:"A variable to put its value in" example:"THEME"`
	Delete   bool    `json:"delete,omitempty" doc:"Delete it"`
	URL      string  `json:"url,omitempty" doc:"An address that the cookie goes to. Left out, that of the page" example:"https://api.example.com"`
	HTTPOnly bool    `json:"http_only,omitempty" doc:"Hide the cookie that is set from the page's scripts"`
}

// Item is what is to be done with it.
func (k *Cookie) Item() Item { return Item{"cookie", k.Name, k.Set, k.Expect, k.Save, k.Delete} }

// Title implements Fields.
func (k *Cookie) Title() string { return k.Item().title() }

// Faults implements Fields.
func (k *Cookie) Faults() map[string]string { return k.Item().faults() }

// Defines implements Definer.
func (k *Cookie) Defines() []string { return named(k.Save) }

// LocalStorage is one item of the page's local storage.
type LocalStorage struct {
	Name   string  `json:"local_storage" doc:"The item's key" example:"theme"`
	Set    *string `json:"set,omitempty" doc:"A value to give it" example:"dark"`
	Expect Value   `json:"expect,omitempty" doc:"Its value, or a comparison such as {contains: x}, {exists: true} or {absent: true}" example:"dark"`
	Save   string  `json:"save,omitempty" doc:"A variable to put its value in" example:"THEME"`
	Delete bool    `json:"delete,omitempty" doc:"Delete it"`
}

// Item is what is to be done with it.
func (k *LocalStorage) Item() Item {
	return Item{"local_storage", k.Name, k.Set, k.Expect, k.Save, k.Delete}
}

// Title implements Fields.
func (k *LocalStorage) Title() string { return k.Item().title() }

// Faults implements Fields.
func (k *LocalStorage) Faults() map[string]string { return k.Item().faults() }

// Defines implements Definer.
func (k *LocalStorage) Defines() []string { return named(k.Save) }

// SessionStorage is one item of the tab's session storage.
type SessionStorage struct {
	Name   string  `json:"session_storage" doc:"The item's key" example:"theme"`
	Set    *string `json:"set,omitempty" doc:"A value to give it" example:"dark"`
	Expect Value   `json:"expect,omitempty" doc:"Its value, or a comparison such as {contains: x}, {exists: true} or {absent: true}" example:"dark"`
	Save   string  `json:"save,omitempty" doc:"A variable to put its value in" example:"THEME"`
	Delete bool    `json:"delete,omitempty" doc:"Delete it"`
}

// Item is what is to be done with it.
func (k *SessionStorage) Item() Item {
	return Item{"session_storage", k.Name, k.Set, k.Expect, k.Save, k.Delete}
}

// Title implements Fields.
func (k *SessionStorage) Title() string { return k.Item().title() }

// Faults implements Fields.
func (k *SessionStorage) Faults() map[string]string { return k.Item().faults() }

// Defines implements Definer.
func (k *SessionStorage) Defines() []string { return named(k.Save) }

// Clear empties one of the places where the browser keeps things for the app.
type Clear struct {
	Clear string `json:"clear" doc:"What to clear" enum:"cookies,local_storage,session_storage" example:"cookies"`
}

// Title implements Fields.
func (c *Clear) Title() string { return "Clear the " + strings.ReplaceAll(c.Clear, "_", " ") }

// Faults implements Fields.
func (c *Clear) Faults() map[string]string {
	if !slices.Contains([]string{"cookies", "local_storage", "session_storage"}, c.Clear) {
		return map[string]string{"clear": `write cookies, local_storage or session_storage; to empty a field, write a sentence such as Clear "Name"`}
	}
	return nil
}
