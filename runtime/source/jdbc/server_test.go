package jdbc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
	_ "github.com/sqlc-go/sqlc-go/runtime/source/jdbc/mysql"
	_ "github.com/sqlc-go/sqlc-go/runtime/source/jdbc/postgres"
)

func TestAddressKeepsThePasswordApart(t *testing.T) {
	for url, want := range map[string]string{
		"jdbc:postgresql://127.0.0.1:1/db?user=ann&password=z+z&ssl=false": "postgresql://127.0.0.1:1/db?ssl=false&user=ann",
		"postgres://ann:z%20z@127.0.0.1/db":                                "postgres://127.0.0.1/db?user=ann",
		"host=127.0.0.1 password = 'z z' dbname=db":                        "postgresql:///?dbname=db&host=127.0.0.1",
		"jdbc:mariadb://127.0.0.1/db?PASSWORD=z%20z&useSSL=false":          "mariadb://127.0.0.1/db?useSSL=false",
		"ann:z z@tcp(127.0.0.1:1)/db?parseTime=true":                       "mysql://127.0.0.1:1/db?parseTime=true&user=ann",
	} {
		table, ok := jdbc.Open(url, "t").(source.Addressed)
		if !ok {
			t.Fatalf("%s was refused", url)
		}
		address, _ := table.Address()
		if got := fmt.Sprint(address.Definition.Options, address.Secrets); got != "[{url "+want+"} {dbtable t}] [{password z z}]" {
			t.Errorf("%s: got %s", url, got)
		}
	}
}

// Each of these is refused before any connection is made.
func TestBadDefinitions(t *testing.T) {
	const good = "jdbc:postgresql://127.0.0.1:1/db?password=zzz"
	for _, c := range []struct{ url, option, value, want string }{
		{"", "user", "ann", "needs the option `url`"},
		{"jdbc:oracle:thin:ann/zzz@127.0.0.1:1", "user", "ann", "no driver"},
		{"postgres://ann:zzz/z@127.0.0.1:1/db", "user", "ann", "not the address"},
		{"postgres://ann:1/zzz@127.0.0.1:1/db", "user", "ann", "not the address"},
		{"postgres://ann:1?zzz@127.0.0.1:1/db", "user", "ann", "not the address"},
		{"postgres://ann:zzz%@127.0.0.1:1/db", "user", "ann", "not the address"},
		{good, "sslmode", "sometimes", "sslmode"},
		{"mysql://ann:zzz@127.0.0.1:1/db", "serverFlavour", "x", "`serverFlavour` is not supported"},
		{"mysql://ann:zzz@127.0.0.1:1/db", "strict", "true", "`strict` is not supported"},
		{"mysql://ann:zzz@127.0.0.1:1/db", "noDatetimeStringSync", "true", "not supported"},
		{"mysql://ann:zzz@127.0.0.1:1/db", "serverTimezone", "SERVER", "must name a time zone"},
		{"mysql://ann:zzz@127.0.0.1:1/db", "sessionVariables", "time_zone='+01:00'", "cannot set time_zone"},
		{"mysql://ann:zzz@127.0.0.1:1/db", "zeroDateTimeBehavior", "guess", "must be one of"},
		{good, "socketTimeout", "soon", "whole number"},
		{good, "gssEncMode", "require", "must be one of"},
		{good, "dbtable", "t; DROP TABLE t", "must be a name"},
		{good, "query", "SELECT 1", "one of the options"},
		{good, "partitionColumn", "id", "go together"},
		{good, "batchsize", "0", "at least 1"},
		{good, "customSchema", "id INT", "not supported"},
		{good, "createTableColumnTypes", "a INT); DROP TABLE t", "must be like"},
	} {
		table := jdbc.Open(c.url, "t", source.With(c.option, c.value))
		if _, accepted := table.(source.Addressed); accepted {
			t.Errorf("%+v was accepted", c)
		} else if _, err := table.Schema(t.Context()); !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "zzz") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
