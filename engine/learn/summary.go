package learn

// Summary says how well training went, judged on photos that were held out of it.
type Summary struct {
	Categories []Outcome
	// Warnings are whole sentences that say what is wrong and what to do about it.
	Warnings []string
}

// Outcome is one category's held-out result at its threshold.
type Outcome struct {
	Category    string
	Photos      int // photos that show the category
	Found       int // of those, how many it was found in
	Others      int // photos that do not show it
	FalseAlarms int // of those, how many it was found in
	Threshold   float64
	// BoxSource says where most training boxes came from: "given", "difference" or "relevance".
	BoxSource string
}
