// Command app serves the methods that are generated beside it. Its arguments are a time zone and the files of three tables.
package main

import (
	"log"
	"os"
	"time"

	"example.com/app/client"
	"github.com/sqlc-go/sqlc-go/runtime/prepared"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
)

func main() {
	zone, err := time.LoadLocation(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	tables := Tables{T0: parquet.Table(os.Args[2]), T1: parquet.Table(os.Args[3]), T2: parquet.Table(os.Args[4])}
	queries := New(tables, prepared.WithTimeZone(zone), prepared.WithThreads(2))
	if err := client.Serve(methodsOf(queries)); err != nil {
		log.Fatal(err)
	}
}
