package form

func flowKinds() []Kind { return nil }
