package browser

// Film makes the page emit journey.Framed for as long as it is open.
func (p *Page) Film() {}
