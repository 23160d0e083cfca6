package simd

// Factors numbers the five table rows whose product is one part's kernel.
type Factors [5]uint16

// WordBlock is the multiple in which Products takes its row length.
const WordBlock = 16

// Products multiplies rows of a table, and gives the scale that would make each product sum to 1.
//
//	dst[p*words+w] = Π table[row*words+w], over the rows in rows[p]
//	scales[p] = 1 / Σ dst[p*words+w], over w
func Products(dst, scales, table []float32, rows []Factors, words int) {
	require(words > 0 && words%WordBlock == 0 && len(dst) >= len(rows)*words && len(scales) >= len(rows))
	var last uint16
	for i := range rows {
		r := &rows[i]
		last = max(last, r[0], r[1], r[2], r[3], r[4])
	}
	require((int(last)+1)*words <= len(table))
	if vector {
		productsVector(dst, scales, table, rows, words)
	} else {
		productsPlain(dst, scales, table, rows, words)
	}
}

func productsPlain(dst, scales, table []float32, rows []Factors, words int) {
	for p := range rows {
		row := func(i int) []float32 { return table[int(rows[p][i])*words:][:words] }
		out, a, b, c, d, e := dst[p*words:][:words], row(0), row(1), row(2), row(3), row(4)
		var sum float32
		for w := range out {
			v := a[w] * b[w] * c[w] * d[w] * e[w]
			out[w] = v
			sum += v
		}
		scales[p] = 1 / sum
	}
}
