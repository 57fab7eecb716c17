package jdbc

import (
	"database/sql/driver"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Driver connects to one kind of database by URL.
type Driver struct {
	// Package is the name of the sub-package that registers the driver.
	Package string
	Schemes []string
	// ToURL converts the driver's own form of address, or returns nil if the text is not in that form.
	ToURL func(text string) *url.URL
	// Connector touches no network. The URL's query has the connection's properties, user and password among them.
	// An error must not quote their values.
	Connector func(address url.URL) (driver.Connector, Conventions, error)
}

var drivers []*Driver

// Register makes a driver known. It is for init functions.
func Register(d Driver) { drivers = append(drivers, &d) }

// server is where a database is, and how to log in.
type server struct {
	driver      *Driver
	address     url.URL
	connector   driver.Connector
	conventions Conventions
	options     source.Options // those of the table, which the URL may give too
}

func newServer(text string, options source.Options) (*server, error) {
	s := &server{}
	properties, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	query := url.Values{}
	for _, option := range append(properties, options...) {
		maps.DeleteFunc(query, func(name string, _ []string) bool { return strings.EqualFold(name, option.Name) }) // the later counts
		lower := strings.ToLower(option.Name)
		switch {
		case source.Options{option}.Allow(optionNames...) == nil:
			s.options = append(s.options, option)
		case lower == "user" || lower == "password":
			query.Set(lower, option.Value)
		default:
			query.Set(option.Name, option.Value)
		}
	}
	s.address.RawQuery = Encode(query)
	s.connector, s.conventions, err = s.driver.Connector(s.address)
	return s, err
}

// Encode spells the query of a URL with %20 for a space, since libpq's URLs take a plus sign as it is.
func Encode(query url.Values) string { return strings.ReplaceAll(query.Encode(), "+", "%20") }

// parse finds the driver and the address, and returns the URL's properties. No error quotes the text, which may hold a password.
func (s *server) parse(text string) (properties source.Options, _ error) {
	if text == "" {
		return nil, badOption("a database table needs the option `url`")
	}
	malformed := badOption("the option `url` is not the address of a database").
		Suggest("write it like jdbc:postgresql://host:5432/database, and give the password as an option of its own")
	address := toURL(text)
	if address == nil {
		return nil, malformed
	}
	at := slices.IndexFunc(drivers, func(d *Driver) bool { return slices.Contains(d.Schemes, address.Scheme) })
	if at < 0 {
		return nil, sqlerr.New("FAILED_JDBC.CONNECTION", "no driver that is linked takes this `url`").
			Suggest("jdbc:postgresql: needs the package jdbc/postgres; jdbc:mysql: and jdbc:mariadb: need jdbc/mysql")
	}
	// A password with an unescaped / ? or # spills into the parts that follow, and brings the @ along.
	query, err := url.ParseQuery(address.RawQuery)
	names := slices.Sorted(maps.Keys(query))
	if err != nil || address.Fragment != "" || strings.Contains(address.Path+address.Opaque+strings.Join(names, ""), "@") {
		return nil, malformed
	}
	if user := address.User.Username(); user != "" {
		properties = append(properties, source.With("user", user))
	}
	if password, set := address.User.Password(); set {
		properties = append(properties, source.With("password", password))
	}
	for _, name := range names {
		properties = append(properties, source.With(name, query.Get(name)))
	}
	s.driver, s.address = drivers[at], url.URL{Scheme: address.Scheme, Host: address.Host}
	s.address.Path = "/" + strings.TrimPrefix(address.Path+address.Opaque, "/") // jdbc:postgresql:database has no host
	return properties, nil
}

func toURL(text string) *url.URL {
	text, isJDBC := strings.CutPrefix(text, "jdbc:")
	if scheme, _, found := strings.Cut(text, "://"); isJDBC || found && !strings.ContainsAny(scheme, ":=@") {
		address, _ := url.Parse(text)
		return address
	}
	for _, d := range drivers {
		if address := d.ToURL(text); address != nil {
			return address
		}
	}
	return nil
}

// divide returns the options that open the table again: those that may be stored, and the passwords.
func (s *server) divide() (public, secrets source.Options) {
	address, query := s.address, s.address.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if strings.Contains(strings.ToLower(name), "password") {
			secrets = append(secrets, source.With(name, query.Get(name)))
			query.Del(name)
		}
	}
	address.RawQuery = Encode(query)
	return append(source.Options{source.With("url", address.String())}, s.options...), secrets
}
