package modelpack

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// codec moves values to or from bytes, so that one description of the layout both writes and reads.
// After a read has failed, further reads give zeros.
type codec struct {
	writing bool
	data    []byte // written so far, or left to read
	failed  bool
}

// next returns the n bytes to fill or to read, or nil.
func (c *codec) next(n int) []byte {
	if c.writing {
		c.data = append(c.data, make([]byte, n)...)
		return c.data[len(c.data)-n:]
	}
	c.failed = c.failed || n > len(c.data)
	if c.failed {
		return nil
	}
	field := c.data[:n]
	c.data = c.data[n:]
	return field
}

func (c *codec) ints(values ...*int) {
	for _, v := range values {
		if field := c.next(4); c.writing {
			binary.LittleEndian.PutUint32(field, uint32(*v))
		} else if field != nil {
			*v = int(min(binary.LittleEndian.Uint32(field), math.MaxInt32))
		}
	}
}

// flags moves truth values as the numbers 0 and 1.
func (c *codec) flags(values ...*bool) {
	for _, v := range values {
		n := 0
		if *v {
			n = 1
		}
		c.ints(&n)
		if !c.writing {
			*v, c.failed = n == 1, c.failed || n > 1
		}
	}
}

func (c *codec) floats(values ...*float32) {
	for _, v := range values {
		if field := c.next(4); c.writing {
			binary.LittleEndian.PutUint32(field, math.Float32bits(*v))
		} else if field != nil {
			*v = math.Float32frombits(binary.LittleEndian.Uint32(field))
		}
	}
}

// halves moves values as 16-bit floats.
func (c *codec) halves(values []float32) {
	field := c.next(2 * len(values))
	for i := range len(field) / 2 {
		if c.writing {
			binary.LittleEndian.PutUint16(field[2*i:], float16.Fromfloat32(values[i]).Bits())
		} else {
			values[i] = float16.Frombits(binary.LittleEndian.Uint16(field[2*i:])).Float32()
		}
	}
}

// counted moves a list's length and returns the list. An item takes at least size bytes, which bounds what a file can allocate.
func counted[T any](c *codec, list *[]T, size int) []T {
	n := len(*list)
	c.ints(&n)
	if !c.writing {
		c.failed = c.failed || n > len(c.data)/size
		if !c.failed && n > 0 {
			*list = make([]T, n)
		}
	}
	return *list
}

func (c *codec) weights(values *[]float32) { c.halves(counted(c, values, 2)) }

func (c *codec) text(s *string) {
	raw := []byte(*s)
	if field := c.next(len(counted(c, &raw, 1))); c.writing {
		copy(field, raw)
	} else {
		*s = string(field)
	}
}

// section moves a tag, a length and a body that must fill that length.
func (c *codec) section(tag string, body func(*codec)) {
	inner := codec{writing: c.writing}
	if c.writing {
		body(&inner)
		length := len(inner.data)
		copy(c.next(len(tag)), tag)
		c.ints(&length)
		copy(c.next(length), inner.data)
		return
	}
	var length int
	found := string(c.next(len(tag)))
	c.ints(&length)
	inner.data = c.next(length)
	body(&inner)
	c.failed = c.failed || found != tag || inner.failed || len(inner.data) > 0
}
