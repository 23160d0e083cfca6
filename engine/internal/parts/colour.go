package parts

import "seelatch/engine/internal/simd"

// colourBins writes each cell's share of red, yellow, green, cyan, blue, magenta, dark and light
// into 8 planes. Hues are measured against the cell's brightness, so a shadow changes them little.
func colourBins(planes []float32, stride int, lumaSums []float32, cb, cr []byte, gain float32) {
	const dim = 32 // keeps the noise in dark cells from counting as hue
	clear(planes[:6*stride])
	dark, light := planes[6*stride:][:len(cb)], planes[7*stride:][:len(cb)]
	lumaSums, cr = lumaSums[:len(cb)], cr[:len(cb)]
	for x := range cb {
		u, v := int(cb[x])-128, int(cr[x])-128
		r, g, b := 359*v, -88*u-183*v, 454*u // JFIF's matrix, times 256, less the luma
		high, low := max(r, g, b), min(r, g, b)
		middle := r + g + b - high - low
		primary, secondary := 4, 1
		if g == high {
			primary = 2
		}
		if r == high {
			primary = 0
		}
		if g == low {
			secondary = 5
		}
		if r == low {
			secondary = 3
		}
		luma := lumaSums[x] * (1.0 / (simd.CellSide * simd.CellSide))
		grey := (luma + dim) * 256
		scale := 1 / (grey + gain*float32(high-low))
		planes[primary*stride+x] = gain * scale * float32(high-middle)
		planes[secondary*stride+x] = gain * scale * float32(middle-low)
		grey *= scale
		lit := grey * luma * (1.0 / 255)
		dark[x], light[x] = grey-lit, lit
	}
}
