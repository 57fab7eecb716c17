package sqlerr

// Guard calls f, and returns a panic in it as an error: of the class [Internal], unless it is an *Error.
func Guard(f func() error) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = r
		default:
			err = New(Internal, "%v", r).Suggest("this is a bug in sqlc-go; please report it, with the query")
		}
	}()
	return f()
}
