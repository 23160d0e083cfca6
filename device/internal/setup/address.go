package setup

import (
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/skip2/go-qrcode"
)

// Addresses lists where a phone may find a page that listens at an address, the surest first. It is empty if no
// other machine can reach that.
func Addresses(listen string) (addresses []string) {
	host, port, _ := net.SplitHostPort(listen) // the config has checked it
	hosts := []string{host}
	switch address, _ := netip.ParseAddr(host); {
	case host == "localhost" || address.IsLoopback():
		return nil
	case host == "" || address.IsUnspecified():
		hosts = ownNames()
	}
	for _, host := range hosts {
		addresses = append(addresses, "http://"+net.JoinHostPort(host, port)+"/")
	}
	return addresses
}

// ownNames has the machine's IPv4 addresses before its name, which some phones cannot look up.
func ownNames() (names []string) {
	interfaces, _ := net.Interfaces() // without them, the name is left
	for _, each := range interfaces {
		addresses, _ := each.Addrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && each.Flags&net.FlagRunning != 0 && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
				names = append(names, network.IP.String())
			}
		}
	}
	if name, err := os.Hostname(); err == nil {
		names = append(names, strings.TrimSuffix(name, ".local")+".local")
	}
	return names
}

// Link has the token in its fragment, which a browser does not send.
func Link(address, token string) string { return address + "#token=" + url.QueryEscape(token) }

// PrintCode prints a QR code. On a terminal it sets the colours, since a code in reverse may not scan.
func PrintCode(w io.Writer, link string, terminal bool) error {
	const whiteOnBlack, plain = "\x1b[97;40m", "\x1b[0m"
	code, err := qrcode.New(link, qrcode.Low)
	if err != nil {
		return err
	}
	for line := range strings.Lines(code.ToSmallString(false)) {
		line = strings.TrimSuffix(line, "\n")
		if terminal {
			line = whiteOnBlack + line + plain
		}
		fmt.Fprintln(w, line)
	}
	return nil
}
