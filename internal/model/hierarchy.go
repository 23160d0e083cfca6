package model

// Pair is one part of a hierarchy: two children, and a Gaussian over the step from the first to the second,
// in compositions (Yuille's Eq. 5). The children of a level-1 part are words. Those of any other are earlier parts.
type Pair struct {
	Level    int
	Children [2]int
	X, Y     float32 // the mean step
	// A step's error (x, y) becomes two standard normal values: Across·x + Shear·y, and Down·y.
	Across, Shear, Down float32
}

// Peaks says what a peak of a word needs to be a token.
type Peaks struct {
	Strength float32 // the root of the word's share of the composition
	Edges    float32 // the squared length of the descriptor's edge blocks: a flat patch has no place
}
