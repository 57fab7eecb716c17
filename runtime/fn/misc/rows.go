package misc

import "github.com/sqlc-go/sqlc-go/runtime/fn"

var counters = fn.Cache[*int64]{Lasting: true, Prepare: func(string) (*int64, error) { return new(int64), nil }}

// NextID counts its calls, from 0. Calls that name the same stream share a count.
//
//sql:func $next_id(stream string) bigint +seeded
func NextID(cx *fn.Context, stream string) int64 {
	count, _ := counters.Get(cx, stream)
	id := *count
	*count++
	return id
}

// The next three give what a row has that comes from no file. For any other the analyzer puts a column in their place.

// InputFileName returns the URI of the file that a row was read from, or an empty string if it has none.
//
//sql:func input_file_name() string +volatile
func InputFileName() string { return "" }

// InputFileBlockStart returns 0 for a row that was read from a file, which counts as one block, and otherwise -1.
//
//sql:func input_file_block_start() bigint +volatile
func InputFileBlockStart() int64 { return -1 }

// InputFileBlockLength returns the size of the file that a row was read from, or -1 if it has none.
//
//sql:func input_file_block_length() bigint +volatile
func InputFileBlockLength() int64 { return -1 }
