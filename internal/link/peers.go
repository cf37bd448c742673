package link

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"
)

const (
	defaultPort = "7400"
	maxName     = 253
)

// Peers gives the address, as host:port, of each name.
type Peers = map[string]string

// ParsePeers reads a list such as "a=host-a:7400,b=host-b:7400". Commas, semicolons,
// spaces or new lines part the entries. A port left out is 7400, and a name left out is
// the host.
func ParsePeers(text string) (Peers, error) {
	sides := strings.Split(text, "=")
	for i := range sides {
		sides[i] = strings.TrimSpace(sides[i])
	}
	peers := Peers{}
	for entry := range strings.FieldsFuncSeq(strings.Join(sides, "="), isSeparator) {
		name, address, named := strings.Cut(entry, "=")
		if !named {
			address = entry
		}
		address = withPort(address)
		if !named {
			name, _, _ = net.SplitHostPort(address)
		}
		if err := checkAddress(address); err != nil {
			return nil, fmt.Errorf("peer %q: %w", entry, err)
		}
		if earlier, ok := peers[name]; ok && earlier != address {
			return nil, fmt.Errorf("peer %q is listed at both %s and %s; give each its own name, as NAME=HOST:PORT", name, earlier, address)
		}
		peers[name] = address
	}
	if err := CheckPeers(peers); err != nil {
		return nil, err
	}
	return peers, nil
}

func withPort(address string) string {
	if _, _, err := net.SplitHostPort(address); err == nil {
		return address
	}
	host := strings.TrimSuffix(strings.TrimPrefix(address, "["), "]")
	if _, err := netip.ParseAddr(host); err == nil || !strings.Contains(address, ":") {
		return net.JoinHostPort(host, defaultPort)
	}
	return address
}

// CheckPeers refuses an empty list, a malformed entry, and two names at one address.
func CheckPeers(peers Peers) error {
	if len(peers) == 0 {
		return errors.New("no peers are listed; list them as a=host-a:7400,b=host-b:7400,c=host-c:7400")
	}
	owners := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(peers)) {
		address := strings.ToLower(peers[name])
		if err := CheckName(name); err != nil {
			return fmt.Errorf("the peer at %q: %w", address, err)
		}
		if err := checkAddress(address); err != nil {
			return fmt.Errorf("peer %q at %q: %w", name, address, err)
		}
		if owner, taken := owners[address]; taken {
			return fmt.Errorf("peers %q and %q are both at %s; give each its own port", owner, name, address)
		}
		owners[address] = name
	}
	return nil
}

// CheckName refuses a name that is empty, too long, or not printable text.
func CheckName(name string) error {
	switch {
	case name == "":
		return errors.New("the name is empty")
	case len(name) > maxName:
		return fmt.Errorf("the name has %d bytes; the limit is %d", len(name), maxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q is not printable text", name)
	}
	return nil
}

func checkAddress(address string) error {
	if strings.Contains(address, "/") {
		return errors.New("an address is HOST:PORT, with no scheme or path")
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil || host == "" || strings.ContainsAny(host, "=@") || CheckName(host) != nil {
		return errors.New("write it as NAME=HOST:PORT, with an IPv6 host in brackets")
	}
	if strings.Trim(host, "0123456789") == "" {
		return fmt.Errorf("%s is no host; on this machine write 127.0.0.1:%[1]s", host)
	}
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return fmt.Errorf("the port %q is not a number from 1 to 65535", port)
	}
	return nil
}

func isLoopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// Listen opens the port on which a member is reached.
func Listen(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRNOTAVAIL) {
		return nil, fmt.Errorf("%w; that is no address of this host: check the member's name, or behind NAT give one to listen on", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; free the port, or listen on another address of this host", err)
	}
	// Many systems resolve their own name to 127.0.1.1, where no other host would find us.
	host, port, _ := net.SplitHostPort(address)
	if isLoopback(listener.Addr().String()) && !isLoopback(address) && isOwnName(host) {
		listener.Close()
		return Listen(":" + port)
	}
	return listener, nil
}

func isOwnName(host string) bool {
	own, _ := os.Hostname()
	own, _, _ = strings.Cut(own, ".")
	host, _, _ = strings.Cut(host, ".")
	return strings.EqualFold(host, own)
}
