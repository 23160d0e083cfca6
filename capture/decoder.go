package capture

import (
	"fmt"
	"image"
	"math"
)

// Decoder turns packets into frames. The zero value neither turns nor crops. It is not safe for concurrent use.
type Decoder struct {
	// Rotate is in degrees clockwise: 0, 90, 180 or 270.
	Rotate int
	// Crop is the left, top, right and bottom of the part to keep, as fractions of the rotated picture.
	Crop [4]float64

	whole image.YCbCr
}

// Decode fills frame with the packet's picture. Raw formats reuse the frame's memory while their size stays the
// same. An error, such as for a corrupt or short packet, says nothing about the next packet.
func (d *Decoder) Decode(frame *image.YCbCr, p *Packet) error {
	turn, known := rotations[d.Rotate]
	if !known {
		return fmt.Errorf("cannot rotate by %d degrees: use 0, 90, 180 or 270", d.Rotate)
	}
	if turn == upright && d.Crop == [4]float64{} {
		return decodePacket(frame, p)
	}
	if err := decodePacket(&d.whole, p); err != nil {
		return err
	}
	part := d.cropped(turn.bounds(d.whole.Rect))
	if part.Empty() {
		return fmt.Errorf("%s: the crop leaves nothing of the picture", p.Name)
	}
	turn.apply(frame, &d.whole, part)
	return nil
}

var rotations = map[int]orientation{0: upright, 90: turnRight, 180: turnHalf, 270: turnLeft}

func (d *Decoder) cropped(whole image.Rectangle) image.Rectangle {
	if d.Crop == [4]float64{} {
		return whole
	}
	at := func(edge, length int) int { return int(math.Round(d.Crop[edge] * float64(length))) }
	return image.Rect(at(0, whole.Dx()), at(1, whole.Dy()), at(2, whole.Dx()), at(3, whole.Dy())).Intersect(whole)
}

func decodePacket(frame *image.YCbCr, p *Packet) error {
	err := p.unreadable
	switch {
	case err != nil:
	case p.Format == MJPEG:
		var picture *image.YCbCr
		picture, err = decodeUpright(p.Data, p.limits)
		if err == nil {
			*frame = *picture
		}
	default:
		err = decodeRaw(frame, p)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	return nil
}
