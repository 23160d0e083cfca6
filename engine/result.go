package engine

import "image"

// Detection is one box that holds one instance of a category.
type Detection struct {
	Category   string
	Confidence float64         // from 0 to 1
	Box        image.Rectangle // in the frame's pixels, measured from its top left corner
}

// Result is what one frame shows. Its slices belong to the Detector: they are only to be read, and hold until its next frame.
type Result struct {
	// Scores has the confidence that each category is in the frame, in the order of the pack's categories.
	Scores []float64
	// Detections are the boxes that reach their category's threshold, most confident first.
	Detections []Detection
	// Candidates are the best boxes however weak, most confident first. They include the Detections.
	Candidates []Detection
	// Unfamiliar is true if the pack was taught on one fixed camera and this is another scene. All confidences are then low.
	Unfamiliar bool
	// Truncated is true if a category met the pack's limit of boxes for one frame, so that objects may be missing.
	Truncated bool
}
