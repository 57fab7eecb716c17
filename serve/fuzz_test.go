package serve

import (
	"bytes"
	"regexp"
	"testing"
	"unicode/utf8"
)

var wildcardOrEscape = regexp.MustCompile(`[.%*_\\]`)

// FuzzClientBytes covers what the server parses itself: the login, frames and the patterns of listings. Calls are Thrift's.
func FuzzClientBytes(f *testing.F) {
	f.Add([]byte("\x01\x00\x00\x00\x05PLAIN\x02\x00\x00\x00\x08\x00ann\x00key\x00\x00\x00\x04call"))
	f.Add([]byte(`a\_%(é`))
	f.Fuzz(func(t *testing.T, sent []byte) {
		from := bytes.NewReader(sent)
		user, password, err := readCredentials(from)
		if read := sent[:len(sent)-from.Len()]; err == nil && !bytes.HasSuffix(read, []byte("\x00"+user+"\x00"+password)) {
			t.Errorf("%q logs in as %q with %q", read, user, password)
		}
		if frame, err := readFrame(from, maxFrame); err == nil && !bytes.HasSuffix(sent[:len(sent)-from.Len()], frame) {
			t.Errorf("the frame %q was not sent", frame)
		}
		name := string(sent)
		matcher(&name)("name")
		escaped := wildcardOrEscape.ReplaceAllString(name, `\$0`)
		if matches := matcher(&escaped); utf8.ValidString(name) && (!matches(name) || matches(name+"x")) {
			t.Errorf("the pattern %q does not stand for just %q", escaped, name)
		}
	})
}
