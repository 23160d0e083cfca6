package capture

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/blackjack/webcam"
	"github.com/blackjack/webcam/ioctl"
	"golang.org/x/sys/unix"
)

// This file asks the driver what the webcam package does not pass on. Layouts are from linux/videodev2.h.

type v4l2Capability struct {
	driver     [16]byte
	_          [32 + 32 + 4 + 4]byte // card, bus, version, capabilities of the whole device
	deviceCaps uint32
	_          [3]uint32
}

type v4l2PixFormat struct {
	bufferType uint32
	_          [0]uintptr // the union that follows holds pointers, and is aligned for them

	width, height, pixelFormat, _, bytesPerLine, _ uint32
	colourSpace, _, _, _, quantization             uint32

	_ [200 - 11*4]byte
}

const (
	capCapture         = 0x00000001
	capMultiplanar     = 0x00001000
	capMediaController = 0x20000000

	colourSpaceJPEG     = 7
	quantizationDefault = 0
	quantizationFull    = 1
)

// query runs one ioctl on a descriptor of its own.
func query[T any](path string, number uintptr, write bool, arg *T) error {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request := ioctl.IoR('V', number, unsafe.Sizeof(*arg))
	if write {
		request = ioctl.IoRW('V', number, unsafe.Sizeof(*arg))
	}
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(arg))); errno != 0 {
		return errno
	}
	return nil
}

// notACameraError is for the many video nodes that are something else: metadata, codecs, image processors.
type notACameraError string

func (e notACameraError) Error() string { return string(e) }

func checkV4L2Node(path string) error {
	const queryCapabilities = 0
	var node v4l2Capability
	err := query(path, queryCapabilities, false, &node)
	piDrivers := []string{"unicam", "rp1-cfe", "bcm2835-isp", "pispbe"}
	switch {
	case err != nil && !errors.Is(err, unix.ENOTTY) && !errors.Is(err, unix.EINVAL):
		return err
	case node.deviceCaps&capMediaController != 0, slices.Contains(piDrivers, unix.ByteSliceToString(node.driver[:])):
		return notACameraError("this is part of the board's camera hardware: for a Pi camera module, use --source rpicam")
	case node.deviceCaps&(capCapture|capMultiplanar) == capMultiplanar:
		return errors.New("multiplanar cameras are not read directly: pipe it in from ffmpeg, with --source -")
	case node.deviceCaps&capCapture == 0:
		return notACameraError("this device gives no pictures: `seelatchd cameras` lists those that do")
	}
	return nil
}

// currentLayout returns the format that the driver chose, which need not be the one asked for.
func currentLayout(path string) (Packet, error) {
	const getFormat = 4
	pix := v4l2PixFormat{bufferType: webcam.V4L2_BUF_TYPE_VIDEO_CAPTURE}
	if err := query(path, getFormat, true, &pix); err != nil {
		return Packet{}, err
	}
	known := slices.IndexFunc(v4l2Formats, func(f v4l2Format) bool { return uint32(f.code) == pix.pixelFormat })
	if known < 0 {
		return Packet{}, fmt.Errorf("the camera chose the format %#x, which Seelatch does not read", pix.pixelFormat)
	}
	layout := Packet{Format: v4l2Formats[known].format, Width: int(pix.width), Height: int(pix.height), Stride: int(pix.bytesPerLine), Range: Limited}
	if pix.quantization == quantizationFull || pix.quantization == quantizationDefault && pix.colourSpace == colourSpaceJPEG {
		layout.Range = Full
	}
	return layout, nil
}
