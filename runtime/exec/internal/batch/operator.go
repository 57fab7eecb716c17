package batch

// Operator is one worker's form of a step and of the steps after it. It is given at least one row.
type Operator func(b *Batch) error

// Then passes the batch on, unless it has no rows left or there is nothing more to do.
func (next Operator) Then(b *Batch) error {
	if next == nil || len(b.Rows) == 0 {
		return nil
	}
	return next(b)
}
