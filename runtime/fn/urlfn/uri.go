package urlfn

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode"
)

// component is a part of a URI, still escaped. It can be present and empty.
type component struct {
	text    string
	present bool
}

// uri is what java.net.URI makes of a text: RFC 2396, with IPv6 hosts and letters of any script.
// net/url follows RFC 3986 loosely, so it accepts and splits differently.
type uri struct {
	scheme, authority, userInfo, host, path, query, fragment component
	file                                                     string // the path with its query
}

// The characters of RFC 2396's productions.
const (
	digits     = "0123456789"
	letters    = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	inUserInfo = ";:&=+$,"
	inRegistry = inUserInfo + "@"
	inPath     = inRegistry + "/"
	inQuery    = inPath + "?[]"
)

func (u *uri) part(name string) component {
	switch name {
	case "PROTOCOL":
		return u.scheme
	case "AUTHORITY":
		return u.authority
	case "USERINFO":
		return u.userInfo
	case "HOST":
		return u.host
	case "PATH":
		return u.path
	case "QUERY":
		return u.query
	case "FILE":
		return component{u.file, u.path.present}
	case "REF":
		return u.fragment
	}
	return component{}
}

func only(s, allowed string) bool { return strings.Trim(s, allowed) == "" }

// wellEscaped reports whether s has only unreserved characters, escapes and those of reserved.
func wellEscaped(s, reserved string) bool {
	for i, r := range s {
		switch {
		case r == '%':
			if len(s) < i+3 || !only(s[i+1:i+3], digits+"abcdefABCDEF") {
				return false
			}
		case r > unicode.MaxASCII:
			if unicode.IsControl(r) || unicode.Is(unicode.Z, r) {
				return false
			}
		case !strings.ContainsRune(letters+digits+"_-!.~'()*", r) && !strings.ContainsRune(reserved, r):
			return false
		}
	}
	return true
}

func parseURI(s string) (u uri, ok bool) {
	s, u.fragment.text, u.fragment.present = strings.Cut(s, "#")
	if !wellEscaped(u.fragment.text, inQuery) {
		return u, false
	}
	if end := strings.IndexAny(s, ":/?"); end >= 0 && s[end] == ':' {
		u.scheme, s = component{s[:end], true}, s[end+1:]
		if end == 0 || !only(u.scheme.text[:1], letters) || !only(u.scheme.text, letters+digits+"+-.") {
			return u, false
		}
		if !strings.HasPrefix(s, "/") { // opaque, like mailto:
			return u, s != "" && wellEscaped(s, inQuery)
		}
	}
	if rest, ok := strings.CutPrefix(s, "//"); ok {
		end := strings.IndexAny(rest, "/?")
		if end < 0 {
			end = len(rest)
		}
		if s = rest[end:]; end > 0 && !u.setAuthority(rest[:end]) || rest == "" && !u.fragment.present {
			return u, false
		}
	}
	u.file, u.path.present = s, true
	u.path.text, u.query.text, u.query.present = strings.Cut(s, "?")
	return u, wellEscaped(u.path.text, inPath) && wellEscaped(u.query.text, inQuery)
}

// setAuthority accepts one that is not [user@]host[:port] as the name of a registry, which has no host.
func (u *uri) setAuthority(authority string) bool {
	u.authority = component{authority, true}
	var userInfo component
	host := authority
	if user, rest, ok := strings.Cut(authority, "@"); ok {
		userInfo, host = component{user, true}, rest
	}
	port := ""
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host, port = host[:colon], host[colon+1:]
	}
	if _, err := strconv.ParseUint("0"+port, 10, 31); err == nil && wellEscaped(userInfo.text, inUserInfo) && isHost(host) {
		u.userInfo, u.host = userInfo, component{host, true}
		return true
	}
	return wellEscaped(authority, inRegistry)
}

func isHost(host string) bool {
	if literal, ok := strings.CutPrefix(host, "["); ok {
		literal, closed := strings.CutSuffix(literal, "]")
		address, err := netip.ParseAddr(literal)
		return closed && err == nil && address.Is6()
	}
	count, octets, last := 0, 0, ""
	for last = range strings.SplitSeq(strings.TrimSuffix(host, "."), ".") {
		if last == "" || last[0] == '-' || last[len(last)-1] == '-' || !only(last, letters+digits+"-") {
			return false
		}
		if count++; last[0] <= '9' {
			if _, err := strconv.ParseUint(last, 10, 8); err == nil {
				octets++
			}
		}
	}
	return count == 1 || last[0] > '9' || count == 4 && octets == 4 && !strings.HasSuffix(host, ".")
}
