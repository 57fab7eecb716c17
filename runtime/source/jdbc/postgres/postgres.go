// Package postgres links pgx, so that package jdbc can connect to PostgreSQL by URL.
// What the URL and the options leave out, such as the password, comes from libpq's environment variables and files.
package postgres

import (
	"database/sql/driver"
	"net/url"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func init() {
	jdbc.Register(jdbc.Driver{Package: "postgres", Schemes: []string{"postgresql", "postgres"}, ToURL: toURL, Connector: connector})
}

// Table returns a table of the database at a URL. Its name is as in the option dbtable.
func Table(url, name string, options ...source.Option) source.Table {
	return jdbc.Open(url, name, options...)
}

var (
	keyword = regexp.MustCompile(`^\s*(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^\s\\]|\\.)*))\s*`)
	escape  = regexp.MustCompile(`\\(.)`)
)

// toURL converts libpq's "host=... dbname=..." form.
func toURL(text string) *url.URL {
	query := url.Values{}
	for text != "" {
		match := keyword.FindStringSubmatch(text)
		if match == nil {
			return nil
		}
		query.Set(match[1], escape.ReplaceAllString(match[2]+match[3], "$1"))
		text = text[len(match[0]):]
	}
	return &url.URL{Scheme: "postgresql", RawQuery: query.Encode()}
}

// jdbcNames gives libpq's names for the JDBC driver's properties, or "" for those that only tune that driver.
var jdbcNames = map[string]string{
	"currentschema": "search_path", "applicationname": "application_name", "connecttimeout": "connect_timeout",
	"logintimeout": "connect_timeout", "ssl": "", "rewritebatchedinserts": "", "stringtype": "", "tcpkeepalive": "",
	"preparethreshold": "", "defaultrowfetchsize": "",
}

func connector(address url.URL) (driver.Connector, error) {
	query := url.Values{"connect_timeout": {"30"}}
	for name, values := range address.Query() {
		if renamed, isJDBC := jdbcNames[strings.ToLower(name)]; !isJDBC {
			query[name] = values
		} else if renamed != "" {
			query[renamed] = values
		} else if strings.EqualFold(name, "ssl") && !strings.EqualFold(values[0], "false") && !address.Query().Has("sslmode") {
			query.Set("sslmode", "verify-full")
		}
	}
	address.RawQuery = jdbc.Encode(query)
	config, err := pgx.ParseConfig(address.String())
	if err != nil {
		return nil, invalid(address, query)
	}
	return stdlib.GetConnector(*config), nil
}

// invalid finds out what is wrong with an address again without its passwords, because pgx's errors quote it.
func invalid(address url.URL, query url.Values) error {
	const class, message = "INVALID_OPTIONS.INVALID_VALUE", "the properties of the connection to PostgreSQL are not valid"
	query.Del("password")
	query.Del("sslpassword")
	address.RawQuery = jdbc.Encode(query)
	if _, err := pgx.ParseConfig(address.String()); err != nil {
		return sqlerr.Wrap(err, class, message)
	}
	return sqlerr.New(class, message)
}
