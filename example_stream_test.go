package sqlcgo_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/csv"
)

func Example_channel() {
	ctx := context.Background()
	s := must(sqlcgo.Open())
	defer s.Close()

	type Reading struct {
		Sensor  string
		Celsius float64
	}
	readings := make(chan Reading)
	go func() {
		defer close(readings)
		readings <- Reading{"cellar", 12}
		readings <- Reading{"boiler", 96}
	}()
	if err := s.Register("readings", source.Chan(readings)); err != nil {
		log.Fatal(err)
	}
	for sensor, err := range sqlcgo.Rows[string](ctx, s.SQL("SELECT sensor FROM readings WHERE celsius > 90")) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(sensor, "is too hot")
	}
	// Output: boiler is too hot
}

func Example_reader() {
	ctx := context.Background()
	s := must(sqlcgo.Open())
	defer s.Close()
	body := strings.NewReader("region;units\nnorth;3\nsouth;5\n")

	upload := s.FromSource(csv.TableFrom(body))
	fmt.Println(sqlcgo.Collect[int64](ctx, upload.Agg(sqlcgo.Sum("units"))))
	// Output: [8] <nil>
}
