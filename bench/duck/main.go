// Command duck runs the statements of its one argument in DuckDB. It links nothing of sqlc-go, so that the time and
// the memory of its process are DuckDB's own.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "duck:", err)
		os.Exit(1)
	}
}

// run goes round database/sql, through which a statement is bound twice: that samples a file twice, and loses the start of a pipe.
func run(args []string) error {
	if len(args) != 1 {
		return errors.New("give the statements as one argument")
	}
	var db mapping.Database
	var complaint string
	if mapping.OpenExt("", &db, mapping.Config{}, &complaint) == mapping.StateError {
		return errors.New(complaint)
	}
	defer mapping.Close(&db)
	var conn mapping.Connection
	if mapping.Connect(db, &conn) == mapping.StateError {
		return errors.New("cannot connect")
	}
	defer mapping.Disconnect(&conn)
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	if mapping.Query(conn, "SET autoinstall_known_extensions = false; "+args[0], &result) == mapping.StateError {
		return errors.New(mapping.ResultError(&result))
	}
	return nil
}
