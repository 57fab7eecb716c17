package serve_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/serve"
)

func Example() {
	s, err := sqlcgo.Open(sqlcgo.WithWarehouse(""))
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	if err := s.Register("orders", parquet.Table("data/orders")); err != nil {
		log.Fatal(err)
	}
	if err := s.RegisterFunction("shout", sqlcgo.Func1(strings.ToUpper)); err != nil {
		log.Fatal(err)
	}

	server, err := serve.Listen(s, serve.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.URL(), server.Password())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	server.Serve(ctx)
}
