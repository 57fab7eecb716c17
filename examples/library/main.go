package main

import (
	"context"
	"fmt"
	"log"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

type Sale struct {
	Region string
	Units  int64
}

func main() {
	s, err := sqlcgo.Open()
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	sales := []Sale{{"north", 3}, {"south", 5}, {"north", 4}}
	if err := sqlcgo.FromSlice(s, sales).CreateTempView("sales"); err != nil {
		log.Fatal(err)
	}
	query := s.SQL("SELECT region, sum(units) AS units FROM sales GROUP BY region ORDER BY region")
	totals, err := sqlcgo.Collect[Sale](context.Background(), query)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(totals) // [{north 7} {south 5}]
}
