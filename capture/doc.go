// Package capture reads frames from cameras, streams and photos. A frame is an upright, full-range *image.YCbCr.
//
// Reading is in two steps. A [Source] fills a [Packet] with bytes as they came, which is cheap enough to keep up
// with any camera. A [Decoder] turns only the packets that are wanted into frames. The caller owns both buffers.
package capture
