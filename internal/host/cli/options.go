package cli

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// formatOption names a table's format, in place of its extension. It is the command line's own, and reaches no provider.
const formatOption = "format"

// AddOptions defines --option.
func (f *Flags) AddOptions(set *pflag.FlagSet) {
	set.StringArrayVar(&f.Options, "option", nil,
		"set an option, such as encoding, sep or format, for one table or for all, as `[TABLE.]KEY=VALUE`")
}

// TableOptions is what --option says.
type TableOptions struct {
	shared source.Options
	own    map[string]source.Options // by the table's name in lower case
}

// Of returns the options of a table. Its own come last, and so count.
func (o TableOptions) Of(table string) source.Options {
	return slices.Concat(o.shared, o.own[strings.ToLower(table)])
}

// optionsFor reads --option, given the names of all the tables in lower case. Both a name and a key may have dots.
func (f *Flags) optionsFor(tables []string) (TableOptions, error) {
	o := TableOptions{own: map[string]source.Options{}}
	if _, err := Pairs("--option", "[TABLE.]KEY=VALUE", f.Options); err != nil {
		return o, err
	}
	if len(f.Options) > 0 && len(tables) == 0 {
		return o, Usagef("--option is for the tables of --table and --data, and there are none")
	}
	for _, argument := range f.Options {
		key, text, _ := strings.Cut(argument, "=")
		table, dot := "", strings.LastIndexByte(key, '.')
		for ; dot >= 0; dot = strings.LastIndexByte(table, '.') {
			table = key[:dot]
			if slices.Contains(tables, strings.ToLower(table)) {
				break
			}
		}
		switch {
		case dot >= 0:
			table = strings.ToLower(table)
			o.own[table] = append(o.own[table], source.With(key[dot+1:], text))
		case table != "" || strings.HasPrefix(key, "."):
			return o, Usagef("--option %s: no table is named %q; a key that has a dot needs its table's name before it", key, table)
		default:
			o.shared = append(o.shared, source.With(key, text))
		}
	}
	return o, nil
}
