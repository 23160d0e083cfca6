package fit

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"seelatch/engine/internal/simd"
)

// Whitener centres vectors and evens out their spread, as the paper's z-scores do. It is linear, so
// weights learned on its output are folded back and detection never runs it.
type Whitener struct {
	mean   []float32
	matrix []float32 // symmetric
}

// NewWhitener learns from rows of dims values. It scales each principal direction by
// (variance + ridge × mean variance)^−½, then all of them so that a row has a mean square length of 1.
func NewWhitener(rows []float32, dims int, ridge float64) *Whitener {
	n := len(rows) / dims
	w := &Whitener{make([]float32, dims), make([]float32, dims*dims)}
	for i := range n {
		simd.AddScaled(w.mean, rows[i*dims:][:dims], 1/float32(n))
	}
	products, centred := make([]float32, dims*dims), make([]float32, dims)
	for i := range n {
		copy(centred, rows[i*dims:])
		simd.AddScaled(centred, w.mean, -1)
		for d, v := range centred {
			simd.AddScaled(products[d*dims:][:dims], centred, v/float32(n))
		}
	}
	covariance := mat.NewSymDense(dims, nil)
	for i, v := range products {
		covariance.SetSym(i/dims, i%dims, float64(v))
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) {
		panic("fit: a covariance matrix has no eigenvalues")
	}
	// The constant keeps the scale finite when all the rows are alike.
	floor, length := ridge*mat.Trace(covariance)/float64(dims)+1e-6, 1e-3
	scales := eigen.Values(nil)
	for d, variance := range scales {
		variance = max(variance, 0)
		scales[d] = 1 / math.Sqrt(variance+floor)
		length += variance / (variance + floor)
	}
	var vectors, product mat.Dense
	eigen.VectorsTo(&vectors)
	product.Product(&vectors, mat.NewDiagDense(dims, scales), vectors.T())
	for i := range w.matrix {
		w.matrix[i] = float32(product.At(i/dims, i%dims) / math.Sqrt(length))
	}
	return w
}

// Mean is that of the rows which the whitener learned from.
func (w *Whitener) Mean() []float32 { return w.mean }

// Apply whitens consecutive rows in place, and multiplies them by scale.
func (w *Whitener) Apply(rows []float32, scale float32) {
	dims := len(w.mean)
	for i := 0; i < len(rows); i += dims {
		simd.AddScaled(rows[i:][:dims], w.mean, -1)
	}
	w.multiply(rows, scale)
}

// Fold turns weights for the output of Apply into weights for its input, in place, and returns the bias that goes with them.
func (w *Whitener) Fold(weights []float32, scale float32) (bias float32) {
	w.multiply(weights, scale)
	dims := len(w.mean)
	for i := 0; i < len(weights); i += dims {
		bias -= simd.Dot(weights[i:][:dims], w.mean)
	}
	return bias
}

func (w *Whitener) multiply(rows []float32, scale float32) {
	dims := len(w.mean)
	taps := make([]simd.Tap, dims)
	for i := 0; i < len(rows); i += dims {
		row := rows[i:][:dims]
		for d, v := range row {
			taps[d] = simd.Tap{Offset: int32(d * dims), Weight: v * scale}
		}
		simd.Mix(row, w.matrix, taps)
	}
}
