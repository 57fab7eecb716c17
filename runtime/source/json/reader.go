package json

import (
	"io"

	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// TableFrom is [Table] for the one file that r gives. Its first use copies all of r to a temporary file.
func TableFrom(r io.Reader, options ...source.Option) source.Table {
	return kind.TableFrom(r, options...)
}

// streamDefaults match a name in any case, as package encoding/json does for the fields of a struct.
var streamDefaults = source.Options{source.With("ignoreCase", "true")}

// Stream returns the table of the objects that r gives, with the columns of the struct T. A query gets each object as
// soon as it has arrived.
//
// A field that converts itself is read through its methods, so it is checked, and has its own spelling.
//
// Only one statement may read the table. If that ends before r does, it closes r, provided that r is an [io.Closer].
func Stream[T any](r io.Reader, options ...source.Option) source.Table {
	columns, err := gotype.Schema[T]()
	if err != nil {
		return source.Failed(err)
	}
	return kind.Stream(r, columns, gotype.RespellingOf[T], streamDefaults, options)
}
