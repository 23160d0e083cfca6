package device

import (
	"encoding/json"
	"errors"
	"image"
	"io"
	"runtime"
	"time"

	"seelatch/capture"
	"seelatch/engine"
)

type benchCommand struct {
	Pack    string `required:"" placeholder:"PACK" help:"The pack to detect with."`
	Source  string `required:"" placeholder:"DIR" help:"A folder of frames."`
	Frames  int    `default:"200" placeholder:"N" help:"How many frames to time, wrapping round. Default: 200."`
	Threads int    `default:"1" placeholder:"N" help:"Cores to detect on. Default: 1."`
	NoReuse bool   `help:"Carry nothing over from one frame to the next."`
}

type benchResult struct {
	Frames         int     `json:"frames"`
	MSPerFrame     float64 `json:"ms_per_frame"`
	AllocsPerFrame uint64  `json:"allocs_per_frame"`
}

func (*benchCommand) Help() string {
	return `Example:

	seelatchd bench --pack cat.pack --source frames/ --frames 200 --no-reuse`
}

func (b *benchCommand) Run(p *process) error {
	if b.Frames < 1 || b.Threads < 1 {
		return usagef("--frames and --threads must be 1 or more")
	}
	return p.interruptible(func() error {
		loaded, err := p.load(b.Pack, engine.Options{Threads: b.Threads, NoReuse: b.NoReuse})
		if err != nil {
			return err
		}
		frames, err := b.decodeAll(p)
		if err != nil {
			return err
		}
		// The detector allocates when it first learns the size. The last frame is the one that comes before the first.
		loaded.Detect(frames[len(frames)-1])
		runtime.GC()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		began := time.Now()
		for i := range b.Frames {
			loaded.Detect(frames[i%len(frames)])
		}
		elapsed := time.Since(began)
		runtime.ReadMemStats(&after)
		return json.NewEncoder(p.stdout).Encode(benchResult{
			Frames:         b.Frames,
			MSPerFrame:     float64((elapsed / time.Duration(b.Frames)).Microseconds()) / 1000,
			AllocsPerFrame: (after.Mallocs - before.Mallocs) / uint64(b.Frames), // rounded down, as Go's benchmarks do
		})
	})
}

// decodeAll reads the whole folder whatever --frames is, so that two runs of different length differ only in detection.
func (b *benchCommand) decodeAll(p *process) ([]*image.YCbCr, error) {
	source, err := p.cameras.Open(p.ctx, b.Source, capture.Options{})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if !capture.IsRecording(b.Source) {
		return nil, usagef("bench needs a folder of frames as its --source, not a camera")
	}
	var (
		frames  []*image.YCbCr
		packet  capture.Packet
		decoder capture.Decoder
	)
	for {
		frame := new(image.YCbCr)
		err := source.Read(&packet)
		if err == nil {
			err = decoder.Decode(frame, &packet)
		}
		if errors.Is(err, io.EOF) && len(frames) > 0 {
			return frames, nil
		} else if err != nil {
			return nil, err
		}
		frames = append(frames, frame)
	}
}
