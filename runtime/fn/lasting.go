package fn

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// lastingChunk is small because one string that is kept keeps its whole chunk.
const lastingChunk = 1 << 10

// Lasting returns a copy of s that never changes, for Go code that may keep it. Short strings share an allocation.
func (cx *Context) Lasting(s string) string {
	if len(s) > len(cx.unused) {
		if len(s) > lastingChunk/4 {
			return strings.Clone(s)
		}
		cx.unused = make([]byte, lastingChunk)
	}
	kept := cx.unused[:copy(cx.unused, s)]
	cx.unused = cx.unused[len(kept):]
	return value.View(kept)
}
