// Command bench compares sqlc-go with DuckDB: its answers, its speed and its reading of Parquet.
package main

import (
	"fmt"
	"os"
)

const usage = `usage: go run . COMMAND [FLAGS]

  tpch, tpcds   run the queries on both engines from the same Parquet files, and check the answers
  mixed         the same for large groups, string keys, windows, sorts and joins on shuffled rows with NULLs
  parquet       check that both engines read the same values from a folder of Parquet files
  scan          time the decoding of each column of a Parquet table
  text          run TPC-H Q1 on both engines from CSV and from JSON Lines
  text-check    check that each engine reads the CSV and JSON that the other writes
  write         time the writing of lineitem as Parquet, with the size of the files and the memory taken
  library       time a small session, the command's start, and the Spark SQL paper's two experiments
  generate      time generated packages: queries over Go structs, calls of Go functions, and TPC-H

Add -h to a command for its flags.
`

func main() {
	commands := map[string]func(args []string) error{
		"tpch":       func(args []string) error { return runSuite("tpch", args) },
		"tpcds":      func(args []string) error { return runSuite("tpcds", args) },
		"parquet":    checkParquet,
		"scan":       timeScan,
		"text":       timeText,
		"text-check": checkText,
		"write":      timeWrite,
		"library":    timeLibrary,
		"generate":   timeGenerated,
		"mixed":      func(args []string) error { return runSuite("mixed", args) },
	}
	if len(os.Args) < 2 || commands[os.Args[1]] == nil {
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	if err := commands[os.Args[1]](os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
