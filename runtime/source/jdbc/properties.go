package jdbc

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Properties are those of a connection, for a [Driver] to take one by one. Names ignore case.
type Properties struct {
	// Rest are the properties that have not been taken.
	Rest source.Options
	// Err is about the first value that was not valid.
	Err error
}

// PropertiesOf returns the properties in the query of a URL.
func PropertiesOf(address url.URL) *Properties {
	p, query := &Properties{}, address.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		p.Rest = append(p.Rest, source.With(name, query.Get(name)))
	}
	return p
}

// Fail records a problem, which may be nil, unless there is an earlier one.
func (p *Properties) Fail(problem error) {
	if p.Err == nil {
		p.Err = problem
	}
}

// Drop takes properties that change nothing.
func (p *Properties) Drop(names ...string) { p.Rest = p.Rest.Without(names...) }

// Text takes a property, and returns "" if it is not set.
func (p *Properties) Text(name string) string {
	defer p.Drop(name)
	return p.Rest.Text(name, "")
}

// Choice takes a property that is one of the choices, and returns "" if it is not set.
func (p *Properties) Choice(name string, choices ...string) string {
	defer p.Drop(name)
	if _, set := p.Rest.Lookup(name); !set {
		return ""
	}
	choice, err := p.Rest.Choice(name, choices...)
	p.Fail(err)
	return choice
}

// Flag takes a property that is true or false. As in the JDBC drivers, a name alone is true.
func (p *Properties) Flag(name string, unset bool) bool {
	defer p.Drop(name)
	switch strings.ToLower(p.Rest.Text(name, strconv.FormatBool(unset))) {
	case "true", "yes", "1", "":
		return true
	case "false", "no", "0":
		return false
	default:
		p.Fail(badOption("the option `%s` must be true or false", name))
		return unset
	}
}

// Duration takes a property that is a whole number of the unit.
func (p *Properties) Duration(name string, unit time.Duration) (_ time.Duration, set bool) {
	defer p.Drop(name)
	text, set := p.Rest.Lookup(name)
	n, err := strconv.ParseUint(text, 10, 31)
	if set && err != nil {
		p.Fail(badOption("the option `%s` must be a whole number, at least 0", name))
	}
	return time.Duration(n) * unit, set
}
