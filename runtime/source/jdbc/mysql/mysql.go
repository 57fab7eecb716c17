// Package mysql links go-sql-driver/mysql, so that package jdbc can connect to MySQL and MariaDB by URL.
// If neither the URL nor the options have a password, it comes from the environment variable MYSQL_PWD.
package mysql

import (
	"cmp"
	"database/sql/driver"
	"net/url"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func init() {
	jdbc.Register(jdbc.Driver{Package: "mysql", Schemes: []string{"mysql", "mariadb"}, ToURL: toURL, Connector: connector})
}

// Table returns a table of the database at a URL. Its name is as in the option dbtable.
func Table(url, name string, options ...source.Option) source.Table {
	return jdbc.Open(url, name, options...)
}

// toURL converts the driver's "user:password@tcp(host)/database" form.
func toURL(text string) *url.URL {
	config, err := mysql.ParseDSN(text)
	if err != nil || config.Net != "tcp" && config.Net != "unix" {
		return nil
	}
	_, properties, _ := strings.Cut(text[strings.LastIndexByte(text, '/'):], "?")
	address := &url.URL{Scheme: "mysql", User: url.User(config.User), Host: config.Addr, Path: config.DBName, RawQuery: properties}
	if config.Passwd != "" {
		address.User = url.UserPassword(config.User, config.Passwd)
	}
	if config.Net == "unix" {
		address.Host, address.RawQuery = "", properties+"&localSocket="+url.QueryEscape(config.Addr)
	}
	return address
}

// tlsModes are the driver's names for JDBC's sslMode. It has no check of a certificate that ignores the host's name.
var tlsModes = map[string]string{
	"disable": "false", "disabled": "false", "preferred": "preferred", "required": "skip-verify", "trust": "skip-verify",
	"verify_ca": "true", "verify-ca": "true", "verify_identity": "true", "verify-full": "true",
}

func connector(address url.URL) (driver.Connector, error) {
	given, properties := address.Query(), url.Values{"tls": {"preferred"}, "timeout": {"30s"}}
	for name := range given {
		switch text := given.Get(name); strings.ToLower(name) {
		case "user", "password", "localsocket":
		case "allowpublickeyretrieval", "rewritebatchedstatements", "useunicode", "characterencoding", "permitmysqlscheme",
			"usecursorfetch", "useserverprepstmts", "autoreconnect": // these only tune the JDBC drivers
		case "usessl":
			if !given.Has("sslMode") {
				properties.Set("tls", strings.ToLower(text))
			}
		case "sslmode":
			properties.Set("tls", cmp.Or(tlsModes[strings.ToLower(text)], text))
		case "connecttimeout":
			properties.Set("timeout", text+"ms")
		default:
			properties.Set(name, text)
		}
	}
	config, err := mysql.ParseDSN(endpoint(address) + "/?" + properties.Encode())
	if err != nil {
		return nil, sqlerr.Wrap(err, "INVALID_OPTIONS.INVALID_VALUE", "the properties of the connection to MySQL are not valid")
	}
	for name := range config.Params { // the driver would paste these into a SET statement
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "the option `%s` is not supported", name).
			Suggest("set the server's variables with the option sessionInitStatement")
	}
	config.User, config.DBName, config.Logger = given.Get("user"), strings.TrimPrefix(address.Path, "/"), &mysql.NopLogger{}
	if config.Passwd = given.Get("password"); !given.Has("password") {
		config.Passwd = os.Getenv("MYSQL_PWD")
	}
	return mysql.NewConnector(config)
}

func endpoint(address url.URL) string {
	if socket := address.Query().Get("localSocket"); socket != "" {
		return "unix(" + socket + ")"
	}
	return "tcp(" + address.Host + ")"
}
