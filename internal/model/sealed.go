package model

// Sealed carries a Model through public packages without showing it. modelpack.Pack is one.
type Sealed struct{ model *Model }

// Seal wraps a model, which nobody may change afterwards.
func Seal(m *Model) Sealed { return Sealed{m} }

// Open returns the model, for reading.
func (s Sealed) Open() *Model { return s.model }
