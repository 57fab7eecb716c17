package program

// Step does something with each batch, and passes on the rows that it keeps or makes.
// A slot is loaded when a step first uses it, and only for the rows that are left by then.
//
//sumtype:decl
type Step interface{ step() }

// Compute runs a kernel.
type Compute struct {
	Kernel        KernelID
	Reads, Writes []Slot
	// Memoize marks a kernel that depends only on one string, and so does the same for each row with a dictionary code.
	// It either filters or writes. One that writes may instead depend on one date.
	Memoize bool
	// Builds marks a kernel that makes strings, nested values or states, which may be far larger than what it reads.
	// Site then covers the calls that make them.
	Builds bool
	// Enlarges marks one that Builds what may be far larger than its rows, other than states.
	Enlarges bool
	Site     Site
	// Search, if set, is all that the kernel does with the string that it reads.
	Search *Search
}

// Search is a filter that keeps the strings which contain a Pattern, or with Wildcards those which are LIKE it.
type Search struct {
	Pattern   Arg
	Wildcards bool
	// Negated keeps the others instead. No NULL is kept.
	Negated bool
}

// Lanewise computes a function of doubles, such as Exp, for several rows at once.
type Lanewise struct {
	Func string // its Go name, in package numeric
	Args []Slot
	Out  Slot
}

// Select applies filters that cannot fail, in whatever order drops rows soonest.
type Select struct {
	Tests []Compute
	// Ranges compare integer columns of the source, by =, <, <=, > or >=, which the runtime does with vector instructions.
	Ranges []ScanFilter
	// Keys drop rows that a later join would drop. One that drops few is left out.
	Keys []KeyFilter
	// TopK, if set, drops rows that cannot be among the top ones.
	TopK *TopK
}

// Keep says which rows a Probe passes on.
type Keep string

// What a probe can keep.
const (
	Pairs       Keep = "pairs"     // a row for each match
	PairsOrPad  Keep = "outer"     // and a row with NULLs if there is none
	OnePair     Keep = "single"    // the same, and a second match is an error
	Matched     Keep = "matched"   // the rows that have a match
	Unmatched   Keep = "unmatched" // the rows that have none
	AllMarked   Keep = "marked"    // every row, with Marker saying whether it has one
	NothingKept Keep = "nothing"   // none: the probe only flags the table's rows
)

// Probe looks rows up in a JoinTable.
type Probe struct {
	Table StateID
	Keys  []Slot
	Keep  Keep
	// Floor and Ceiling, each of which may be absent, let the probe pass over the rows that end before the one or start after the other.
	Floor, Ceiling []Slot
	// Failed is for those what [JoinTable.Failed] is for the ends.
	Failed []Slot
	// Branches and Wildcards are the row's values for those of the table.
	Branches  [][]Slot
	Wildcards []Slot
	// Columns, which are consecutive, take the columns of the matching row, and then its number, or -1 for padding.
	Columns []Slot
	// Condition keeps the pairs that really match. Reads lists the earlier slots that it uses.
	Condition []Compute
	Reads     []Slot
	Marker    Slot
	// NullAware makes a NULL key, on either side, match every row.
	NullAware bool
	Site      Site
}

// Unnest repeats each row for each position of its longest list, where the shorter ones give NULL. A row has no
// positions if any list is NULL. With Outer, such a row, or one whose lists are empty, gives one row of NULLs.
type Unnest struct {
	// Lists may come as child columns. Each gives its cells to one of Elements.
	Lists, Elements []Slot
	Position        Slot
	Outer           bool
	// Streamed says that the only list holds handles of fn.Streams, whose errors arise at Site.
	Streamed bool
	Site     Site
}

// Group finds or adds each row's group in the worker's part of a GroupTable. Kernels after it add to its states.
type Group struct {
	Table StateID
	Keys  []Slot
	// Determinants, if any, are fewer values that decide the keys, such as the number of a join table's row.
	Determinants []Slot
	// Match, if the table has a Join, is the number of the row's match there.
	Match []Slot
	Out   Slot
}

// Merge follows a Group in place of kernels. It folds the States that a partial GroupTable gave into each row's Group.
type Merge struct {
	Table         StateID
	Group, States Slot
}

// Append adds the rows to a Buffer, a JoinTable or a Sorter.
type Append struct {
	State   StateID
	Columns []Slot
}

// Limit drops the first rows, and ends its pipelines when it has passed on enough. Each of its Args may be absent.
type Limit struct {
	Counter       StateID
	Offset, Count []Arg
	Site          Site
}

// Feed passes the rows through another pipeline, as its first slots.
type Feed struct {
	Pipeline PipelineID
	Columns  []Slot
}

// Emit makes the rows part of the query's result, in the order of the source's splits.
type Emit struct {
	Columns []Slot
}

// Count adds the number of rows to a counter of the run's profile.
type Count struct {
	Counter int
}

func (Count) step()    {}
func (Compute) step()  {}
func (Lanewise) step() {}
func (Select) step()   {}
func (Probe) step()    {}
func (Unnest) step()   {}
func (Group) step()    {}
func (Merge) step()    {}
func (Append) step()   {}
func (Limit) step()    {}
func (Feed) step()     {}
func (Emit) step()     {}
