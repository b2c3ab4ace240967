package form

func outsideKinds() []Kind { return nil }
