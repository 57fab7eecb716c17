package source

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Option is a setting of a table, under the name that Spark gives it.
type Option struct{ Name, Value string }

// With returns an option.
func With(name, value string) Option { return Option{name, value} }

// Options are settings whose names ignore case. Of two with one name, the later counts.
type Options []Option

// Lookup returns an option and whether it is set.
func (o Options) Lookup(name string) (string, bool) {
	for _, option := range slices.Backward(o) {
		if strings.EqualFold(option.Name, name) {
			return option.Value, true
		}
	}
	return "", false
}

// Text returns an option, or unset.
func (o Options) Text(name, unset string) string {
	if text, ok := o.Lookup(name); ok {
		return text
	}
	return unset
}

// Choice returns the one of choices that an option is set to, in any case, or the first if it is not set.
func (o Options) Choice(name string, choices ...string) (string, error) {
	text := o.Text(name, choices[0])
	if at := indexFold(choices, text); at >= 0 {
		return choices[at], nil
	}
	return "", sqlerr.New("INVALID_OPTIONS.INVALID_VALUE", "the option `%s` must be one of %s, not %q",
		name, strings.Join(choices, ", "), text)
}

// Flag returns an option that is true or false, and false if it is not set.
func (o Options) Flag(name string) (bool, error) {
	choice, err := o.Choice(name, "false", "true")
	return choice == "true", err
}

// Without returns the options that have none of the names.
func (o Options) Without(names ...string) Options {
	return slices.DeleteFunc(slices.Clone(o), func(option Option) bool { return indexFold(names, option.Name) >= 0 })
}

// Allow refuses an option that has none of the names, since ignoring it could change the result.
func (o Options) Allow(names ...string) error {
	if unknown := o.Without(names...); len(unknown) > 0 {
		return sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "the option `%s` is not supported", unknown[0].Name)
	}
	return nil
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}
