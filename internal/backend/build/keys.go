package build

import (
	"sync"

	"github.com/sqlc-go/sqlc-go/gen/golang"
)

// printed remembers the key of each plugin that this process has printed, so that finding it again needs no printing.
var printed = struct {
	sync.Mutex
	keys map[printedCode]string
}{keys: map[printedCode]string{}}

type printedCode struct {
	core        string
	fingerprint golang.Fingerprint
}

// maxPrinted bounds the keys. When it is reached, all are forgotten.
const maxPrinted = 4096

// knownKey returns the key that was noted for some code, or "".
func knownKey(code printedCode) string {
	printed.Lock()
	defer printed.Unlock()
	return printed.keys[code]
}

func noteKey(code printedCode, key string) {
	printed.Lock()
	defer printed.Unlock()
	if len(printed.keys) == maxPrinted {
		clear(printed.keys)
	}
	printed.keys[code] = key
}
