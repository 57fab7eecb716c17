package program

// Route says which tasks of later stages get a row of a stage's result.
type Route string

// The routes.
const (
	Gather    Route = "gather"    // the only one, which takes the rows in the order of their tasks
	Broadcast Route = "broadcast" // all of them
	ByHash    Route = "hash"      // the same one for equal keys
	ByRange   Route = "range"     // an earlier one, or the same, for keys that sort earlier
	Forward   Route = "forward"   // the one with the number of the row's own task
)

// HotKeys says what becomes of rows whose key is too common for one task.
type HotKeys string

// A join spreads those of one side over all tasks, and so must copy those of the other to all.
const (
	KeepHot   HotKeys = ""
	SpreadHot HotKeys = "spread"
	CopyHot   HotKeys = "copy"
)

// Exchange is how the result of a query that is one stage of another leaves it.
type Exchange struct {
	Route Route
	// Keys are columns of the result.
	Keys []SortKey
	Hot  HotKeys
}
