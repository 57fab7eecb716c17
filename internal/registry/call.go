package registry

import (
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Call is a function applied to the rows of a batch.
type Call struct {
	Batch *kernel.Batch
	// Rows are those in which no argument is NULL, unless the function takes NULLs there.
	Rows []vector.Row
	Args []*vector.Vector
	// ArgTypes and Type are the SQL types, which a vector of packed or widened values does not have.
	ArgTypes []*types.Type
	Type     *types.Type
	// Out takes the results, and has no NULL in Rows. For an aggregate it holds the groups.
	Out *vector.Vector
	// State is an aggregate's index in the batch.
	State int
	Try   bool
}

// null makes the result NULL for row i, or returns the error that ends the query.
func (c *Call) null(i vector.Row, err error) error {
	if err != nil && !c.Try {
		return err
	}
	c.Out.WriteNulls()[i] = true
	return nil
}

// spread returns row i of the variadic arguments, reusing buf.
func spread[T value.Scalar](buf []T, args []*vector.Vector, i vector.Row) []T {
	buf = buf[:0]
	for _, arg := range args {
		buf = append(buf, vector.Values[T](arg)[i])
	}
	return buf
}

// spreadOpt is spread for arguments that may be NULL.
func spreadOpt[T value.Scalar](buf []value.Opt[T], args []*vector.Vector, i vector.Row) []value.Opt[T] {
	buf = buf[:0]
	for _, arg := range args {
		buf = append(buf, value.Opt[T]{V: vector.Values[T](arg)[i], Null: arg.Nulls()[i]})
	}
	return buf
}
