package capture

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// cameraClient goes through no proxy, and keeps no idle connection: small cameras serve only one at a time.
var cameraClient = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// httpCamera reads an MJPEG stream, or fetches a still at the frame rate.
type httpCamera struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	silence *time.Timer // runs only while waiting for the camera
	address string
	opt     Options

	body    io.ReadCloser
	frames  jpegStream
	still   bool
	fetched time.Time
}

func openHTTP(ctx context.Context, address string, opt Options) (Source, error) {
	c := &httpCamera{address: address, opt: opt, frames: jpegStream{bufio.NewReaderSize(nil, 32<<10)}}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	c.silence = time.AfterFunc(opt.Timeout, func() { c.cancel(silentFor(opt.Timeout)) })
	defer c.silence.Stop()
	err := c.fetch()
	if err == nil {
		return c, nil
	}
	c.Close()
	if errors.Is(err, errVideoStream) {
		return openVideoStream(address, opt)
	}
	return nil, err
}

var errVideoStream = errors.New("the address gives video, not JPEG pictures")

func (c *httpCamera) fetch() error {
	request, err := http.NewRequestWithContext(c.ctx, http.MethodGet, c.address, nil)
	if err != nil || request.URL.Host == "" {
		return errors.New("not a valid address: in a password, write # as %23, / as %2F and ? as %3F")
	}
	c.fetched = time.Now()
	response, err := cameraClient.Do(request) //nolint:bodyclose // Read and Close do
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// The outer error repeats the password, and the inner one may be an io.EOF that is no ending.
		return fmt.Errorf("%w (%s)", ErrUnreachable, failure.Err.Error())
	}
	c.body = response.Body
	c.frames.r.Reset(c.body)
	kind := strings.ToLower(response.Header.Get("Content-Type"))
	c.still = strings.HasPrefix(kind, "image/")
	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("the camera says %s: give the user and password in the address, as http://USER:PASSWORD@HOST/PATH", response.Status)
	case code >= http.StatusInternalServerError:
		return fmt.Errorf("%w (%s)", ErrUnreachable, response.Status)
	case code != http.StatusOK:
		return fmt.Errorf("the camera says %s: check the address", response.Status)
	case strings.HasPrefix(kind, "text/html"):
		return errors.New("the address gives a web page: use that of the picture on it, which often ends in /stream or /video")
	case strings.HasPrefix(kind, "video/") && !strings.Contains(kind, "jpeg"), strings.Contains(kind, "mpegurl"):
		return errVideoStream
	}
	return nil
}

func (c *httpCamera) Read(p *Packet) error {
	if c.body == nil {
		select {
		case <-time.After(time.Until(c.fetched.Add(frameTime(1, c.opt.FPS)))):
		case <-c.ctx.Done():
		}
	}
	c.silence.Reset(c.opt.Timeout)
	defer c.silence.Stop()
	if c.body == nil {
		if err := c.fetch(); err != nil {
			return err
		}
	}
	err := c.frames.Read(p)
	if c.still {
		c.body.Close()
		c.body = nil
	}
	switch {
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the camera closed the connection")
	}
	return err
}

func (c *httpCamera) Close() error {
	c.cancel(nil)
	if c.body == nil {
		return nil
	}
	return c.body.Close()
}
