package device

import (
	"context"
	"errors"
	"fmt"
	"net"

	"seelatch/device/internal/config"
	"seelatch/device/internal/mqtt"
	"seelatch/device/internal/store"
	"seelatch/device/internal/web"
	"seelatch/internal/wire"
)

// remote is the daemon as the page and the broker see it. They reach the controller by errands that its loop runs,
// so it shares no state with them, and does nothing for them until it is asked.
type remote struct {
	*packs
	loop *loop
}

var errStopping = errors.New("the daemon is stopping")

// Status is the last one once the loop has ended, so that the broker can still be told of it.
func (r remote) Status(ctx context.Context) (status wire.Status, err error) {
	err = r.loop.do(ctx, func() { status = r.loop.status() })
	if errors.Is(err, errStopping) {
		return r.loop.last, nil
	}
	return status, err
}

// Enable switches the rules on or off, and has that stored.
func (r remote) Enable(ctx context.Context, enabled bool) error {
	return r.loop.do(ctx, func() {
		if c := r.loop.controller; enabled != c.enabled {
			c.enable(enabled)
			r.loop.outlets.keepEnabled(enabled)
		}
	})
}

// connections are those that the config asks for. Either may be nil.
type connections struct {
	page     *web.Server
	listener net.Listener
	link     *mqtt.Link
}

// prepare finds every fault in the settings, and serves nobody yet.
func (r remote) prepare(cfg *config.Config) (c connections, err error) {
	if cfg.MQTT.URL != "" {
		if c.link, err = mqtt.New(cfg.MQTT.Settings, r, r.log); err != nil {
			return c, cfg.MQTT.Fault(err)
		}
	}
	if cfg.Web.Listen == "" {
		return c, nil
	}
	token, err := cfg.Web.Token()
	if err != nil {
		return c, err
	}
	if c.listener, err = listen(cfg.Web); err != nil {
		return c, err
	}
	c.page = web.New(cfg.Web.Settings, token, r, store.NewPhotos(r.disk, cfg.RemoteDir, cfg.Web.MaxPhotoBytes), r.log)
	r.log.Info("serving the page", "address", "http://"+c.listener.Addr().String(), "state", cfg.RemoteDir)
	return c, nil
}

func listen(settings config.Web) (net.Listener, error) {
	listener, err := net.Listen("tcp", settings.Listen)
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page: %w: stop what uses that port, or choose another address", err)
	}
	return listener, nil
}

// serve starts the connections. The function ends them, after a last word to the broker.
func (c connections) serve(p *process) (end func()) {
	ctx, cancel := context.WithCancel(context.Background())
	stop, said := make(chan struct{}), (<-chan struct{})(nil)
	if c.page != nil {
		p.start(func() error { return c.page.Serve(c.listener) })
	}
	if c.link != nil {
		said = p.start(func() error { c.link.Run(ctx, stop); return nil })
		p.start(func() error { c.link.FollowSwitch(ctx); return nil })
		p.start(func() error { c.link.FollowRollouts(ctx); return nil })
	}
	return func() {
		defer cancel()
		if c.page != nil {
			_ = c.page.Close() // nobody is left to tell
		}
		if close(stop); said != nil {
			await(endedContext(), said)
		}
	}
}

// loadEnabled reads whether the rules were left switched on. With no page and no broker they are, since nothing
// could switch them on again.
func (p *process) loadEnabled(cfg *config.Config) bool {
	if cfg.Web.Listen == "" && cfg.MQTT.URL == "" {
		return true
	}
	enabled, err := store.LoadEnabled(cfg.RemoteDir)
	if err != nil {
		p.log.Warn("starting disarmed: arm the rules from the page or over MQTT", "error", err)
	} else if !enabled {
		p.log.Warn("the rules were left disarmed: arm them from the page or over MQTT")
	}
	return enabled
}
