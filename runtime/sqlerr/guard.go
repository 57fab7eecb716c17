package sqlerr

// Guard calls f, and returns a panic in it as an error of the class [Internal].
func Guard(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = New(Internal, "%v", r).Suggest("this is a bug in sqlc-go; please report it, with the query")
		}
	}()
	return f()
}
