package browser

import (
	"context"

	"approxima/internal/journey"
)

// SaveLogin reads the cookies of every host, and the local storage, session storage and IndexedDB of every origin that the page has been on.
func (p *Page) SaveLogin(ctx context.Context) (journey.Login, error) { panic("unbuilt") }

// RestoreLogin puts a login into a page that has opened nothing yet.
func (p *Page) RestoreLogin(ctx context.Context, login journey.Login) error { panic("unbuilt") }
