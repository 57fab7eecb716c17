package protocol

import (
	"bytes"
	"testing"
)

// Any bytes are refused, or are frames that are written as they were read. A size that is only claimed takes no memory.
func FuzzFrames(f *testing.F) {
	f.Add([]byte("B\x07\x00\x00\x00\x03\x00\x00\x00\x00\x00\x00\x00rowE\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"))
	f.Add([]byte("F\x00\x00\x00\x00\x00\x00\x00\x10\x00\x00\x00\x00cut short"))
	f.Fuzz(func(t *testing.T, sent []byte) {
		var frame Frame
		var again bytes.Buffer
		for from := bytes.NewReader(sent); frame.Read(from) == nil; {
			if err := frame.Write(&again); err != nil || !bytes.Equal(again.Bytes(), sent[:len(sent)-from.Len()]) {
				t.Fatalf("%q came back as %q: %v", sent, again.Bytes(), err)
			}
		}
		if cap(frame.Data) > 4*len(sent)+4<<10 {
			t.Errorf("%d bytes took %d", len(sent), cap(frame.Data))
		}
	})
}
