package csv

import (
	"io"

	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// TableFrom is [Table] for the one file that r gives. Its first use copies all of r to a temporary file.
func TableFrom(r io.Reader, options ...source.Option) source.Table {
	return kind.TableFrom(r, options...)
}

// streamDefaults are those of RFC 4180, with a header that names the columns.
var streamDefaults = source.Options{source.With("header", "true"), source.With("enforceSchema", "false"), source.With("escape", `"`)}

// Stream returns the table of the records that r gives, with the columns of the struct T. A query gets each record as
// soon as it has arrived, so nothing is worked out from the text: unless the options say otherwise, a header comes first
// and commas separate the fields.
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

func (t *table) errInStream() error {
	option := "skipFooter"
	if t.detect {
		option = "detect"
	}
	return sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "the option `%s` needs the whole text, which a stream does not have", option).
		Suggest("use csv.TableFrom in place of csv.Stream")
}
