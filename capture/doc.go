// Package capture reads frames from cameras, streams and photos. A frame is an upright, full-range *image.YCbCr.
package capture
