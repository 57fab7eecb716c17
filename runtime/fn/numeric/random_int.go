package numeric

import "github.com/sqlc-go/sqlc-go/runtime/fn"

// SeededInt returns the next INT of the sequence that [SeededRand] draws from.
func SeededInt(cx *fn.Context, seed int64, stream string) int32 {
	return int32(generator(cx, seed, stream).next(32))
}
