package form

func webKinds() []Kind { return nil }
