// Package mysql links go-sql-driver/mysql, so that package jdbc can connect to MySQL and MariaDB by URL.
// If neither the URL nor the options have a password, it comes from the environment variable MYSQL_PWD.
package mysql

import (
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

func connector(address url.URL) (driver.Connector, jdbc.Conventions, error) {
	p := jdbc.PropertiesOf(address)
	conventions := takeConventions(p)
	config, err := configure(p, address)
	if err != nil {
		return nil, conventions, err
	}
	connector, err := mysql.NewConnector(config)
	return connector, conventions, err
}

func configure(p *jdbc.Properties, address url.URL) (*mysql.Config, error) {
	user, password := p.Text("user"), p.Rest.Text("password", os.Getenv("MYSQL_PWD"))
	endpoint := "tcp(" + address.Host + ")"
	if socket := p.Text("localSocket"); socket != "" {
		endpoint = "unix(" + socket + ")"
	}
	setTLS, native := takeTLS(p, address.Scheme), takeNative(p)
	p.Drop("password")
	p.Drop(tuning...)
	if p.Err != nil {
		return nil, p.Err
	}
	for _, option := range p.Rest {
		native.Set(option.Name, option.Value)
	}
	if native.Has("strict") { // the driver would panic
		return nil, unsupported("strict")
	}
	config, err := mysql.ParseDSN(endpoint + "/?" + native.Encode())
	if err != nil {
		return nil, sqlerr.Wrap(err, invalidValue, "the properties of the connection to MySQL are not valid")
	}
	for name := range config.Params { // the driver would paste these into a SET statement
		return nil, unsupported(name)
	}
	config.User, config.Passwd = user, password
	config.DBName = strings.TrimPrefix(address.Path, "/")
	config.Logger = &mysql.NopLogger{}
	return config, config.Apply(setTLS)
}

func unsupported(name string) error {
	err := sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "the option `%s` is not supported", name)
	if strings.HasPrefix(name, "trustCertificateKeyStore") {
		return err.Suggest("export the certificate to a PEM file, and name that with the option serverSslCert")
	}
	return err.Suggest("set the server's variables with the option sessionInitStatement")
}
