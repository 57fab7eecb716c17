package textfmt

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Malformed is the class of the error for a record that cannot be read.
const Malformed sqlerr.Class = "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION"

// Mode says what becomes of a malformed record.
type Mode string

// The modes. Spark takes any other word for Permissive.
const (
	Permissive    Mode = "PERMISSIVE" // keep what could be read, and the record's text in the corrupt-record column
	DropMalformed Mode = "DROPMALFORMED"
	FailFast      Mode = "FAILFAST"
)

// Recovery is how a decoder deals with malformed records.
type Recovery struct {
	Mode          Mode
	CorruptColumn string
}

// NewRecovery reads the options `mode` and `columnNameOfCorruptRecord`.
func NewRecovery(o *Options) Recovery {
	return Recovery{Mode(strings.ToUpper(o.Text("mode", string(Permissive)))), o.Text("columnNameOfCorruptRecord", "_corrupt_record")}
}

// CorruptField returns the field of t that takes a malformed record's text rather than data, or -1.
func (r Recovery) CorruptField(t *types.Type) int {
	return slices.IndexFunc(t.Fields, func(f types.Field) bool { return f.Name == r.CorruptColumn })
}

// Check fails if records of type t have a corrupt-record column that cannot hold text.
func (r Recovery) Check(t *types.Type) error {
	if i := r.CorruptField(t); i >= 0 && t.Fields[i].Type.Kind != types.StringKind {
		return sqlerr.New("INVALID_CORRUPT_RECORD_TYPE", "the column `%s` takes malformed records, so it must be STRING, not %s",
			r.CorruptColumn, t.Fields[i].Type.SQL())
	}
	return nil
}

// Recover returns what stands for a malformed record, given the part that could be read and what was wrong.
func (r Recovery) Recover(cx *fn.Context, t *types.Type, record string, partial value.Cell, fault error) (value.Cell, error) {
	switch {
	case r.Mode == FailFast:
		return value.Null, sqlerr.Wrap(fault, Malformed, "malformed record %s", Excerpt(record)).
			Suggest("set the option `mode` to PERMISSIVE to get NULL for what cannot be read")
	case t.Kind != types.StructKind:
		return partial, nil
	}
	row, corrupt := cx.NewList(), r.CorruptField(t)
	for i := range t.Fields {
		switch {
		case i == corrupt:
			row.Add(value.Some(record))
		case partial.Null:
			row.Add(value.Null)
		default:
			row.Add(value.List(partial.V).At(i))
		}
	}
	return value.Some(cx.KeepList(&row)), nil
}

// Mismatch is text that is not a value of the type wanted. It is valid as long as the record is.
type Mismatch struct {
	Text string
	Type *types.Type
}

func (m *Mismatch) Error() string { return "cannot read " + Excerpt(m.Text) + " as " + m.Type.SQL() }

// Excerpt quotes the start of text for a message.
func Excerpt(text string) string {
	const limit = 100
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return "'" + text + "'"
}
