package group

import (
	"math"
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/statecodec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// All the states of a group are one binary value, on disk and on their way to another machine.

func (t *Table) ownsMemory() bool { return t.owners() > 0 }

// owners returns how many of a group's states own memory.
func (t *Table) owners() (n int) {
	for _, codec := range t.codecs {
		n += vector.Count(!codec.Flat)
	}
	return n
}

func reflected(calls []kernel.Accumulators) []reflect.Value {
	states := make([]reflect.Value, len(calls))
	for i, call := range calls {
		states[i] = call.States()
	}
	return states
}

// encode sets each of the given rows i to the states of group ids[i], until arena has made most bytes. It returns those rows.
func (t *Table) encode(arena *value.Arena, into *vector.Vector, rows []vector.Row, from *groups, ids *keys.IDs, most int) []vector.Row {
	into.Reset()
	encoded := vector.Values[string](into)
	states := reflected(from.calls)
	for n, i := range rows {
		buf := arena.Buffer()
		for c, codec := range t.codecs {
			buf = codec.Append(buf, states[c].Index(int(ids[i])))
		}
		encoded[i] = arena.Keep(buf)
		if arena.Made() >= most {
			return rows[:n+1]
		}
	}
	return rows
}

// export is encode for another process.
func (t *Table) export(arena *value.Arena, into *vector.Vector, rows []vector.Row, from *groups, ids *keys.IDs) error {
	t.encode(arena, into, rows, from, ids, math.MaxInt)
	if at := slices.IndexFunc(t.codecs, func(c *statecodec.Codec) bool { return !c.Portable() }); at >= 0 {
		return t.Run.ErrorAt(t.Calls[at].Site, sqlerr.New(sqlerr.Internal, "the state of this aggregate holds a pointer"))
	}
	return nil
}

// stateDecoder is one worker's room for states that were encoded.
type stateDecoder struct {
	table    *Table
	decoded  []kernel.Accumulators
	dst, src keys.IDs
}

func (t *Table) newDecoder() *stateDecoder {
	return &stateDecoder{table: t, decoded: t.Run.NewAccumulators(t.Calls)}
}

// merge folds the encoded states in each of the given rows i into those of group ids[i].
func (d *stateDecoder) merge(cx *fn.Context, into []kernel.Accumulators, ids *keys.IDs, encoded *vector.Vector, rows []vector.Row) error {
	for _, call := range d.decoded {
		call.Resize(0)
		call.Resize(len(rows))
	}
	values := vector.Values[string](encoded)
	states := reflected(d.decoded)
	for n, i := range rows {
		data := value.Bytes(values[i])
		for c, codec := range d.table.codecs {
			data = codec.Read(data, states[c].Index(n))
		}
		d.dst[n] = ids[i]
		d.src[n] = int32(n)
	}
	return d.table.mergeStates(cx, into, d.dst[:len(rows)], d.decoded, d.src[:len(rows)])
}
