// Package postgres links pgx, so that package jdbc can connect to PostgreSQL by URL.
// What the URL and the options leave out, such as the password, comes from libpq's environment variables and files.
package postgres

import (
	"database/sql/driver"
	"net/url"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc/postgres/internal/pgdriver"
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

func connector(address url.URL) (driver.Connector, jdbc.Conventions, error) {
	p := jdbc.PropertiesOf(address)
	conventions := jdbc.Conventions{Copies: true}
	readOnly, readOnlyMode := p.Flag("readOnly", false), p.Choice("readOnlyMode", "transaction", "always", "ignore")
	conventions.ReadOnly = readOnly && readOnlyMode != "ignore"
	query := takeNative(p)
	testServer, onlyPreferred := takeServerType(p)
	socketTimeout, _ := p.Duration("socketTimeout", time.Second)
	p.Drop(tuning...)
	if p.Err != nil {
		return nil, conventions, p.Err
	}
	for _, option := range p.Rest { // what pgx does not know either is a setting of the server's, which refuses any other
		query.Set(option.Name, option.Value)
	}
	address.RawQuery = jdbc.Encode(query)
	config, err := pgconn.ParseConfig(address.String())
	if err != nil {
		return nil, conventions, invalid(address, query)
	}
	if socketTimeout > 0 {
		config.DialFunc = withSocketTimeout(config.DialFunc, socketTimeout)
	}
	anyServer := pgdriver.Connector{Config: config.Copy()}
	if testServer == nil {
		return anyServer, conventions, nil
	}
	config.ValidateConnect = testServer
	if onlyPreferred {
		return preferring{pgdriver.Connector{Config: config}, anyServer}, conventions, nil
	}
	return pgdriver.Connector{Config: config}, conventions, nil
}

// invalid finds out what is wrong with an address again without its passwords, because pgx's errors quote it.
func invalid(address url.URL, query url.Values) error {
	const class, message = "INVALID_OPTIONS.INVALID_VALUE", "the properties of the connection to PostgreSQL are not valid"
	query.Del("password")
	query.Del("sslpassword")
	address.RawQuery = jdbc.Encode(query)
	if _, err := pgconn.ParseConfig(address.String()); err != nil {
		return sqlerr.Wrap(err, class, message)
	}
	return sqlerr.New(class, message)
}
