package sqlerr

import "context"

// Abort is the panic by which long work that returns no error is abandoned.
type Abort struct{ Cause error }

// Checkpoint panics with an [Abort] if ctx is done.
func Checkpoint(ctx context.Context) {
	if ctx.Err() != nil {
		panic(Abort{context.Cause(ctx)})
	}
}

// Guard calls f, and returns a panic in it as an error: of the class [Internal], unless it is an *Error or an [Abort].
func Guard(f func() error) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case Abort:
			err = r.Cause
		case *Error:
			err = r
		default:
			err = New(Internal, "%v", r).Suggest("this is a bug in sqlc-go; please report it, with the query")
		}
	}()
	return f()
}
