package files

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Declared opens the table again. Files of another format than the declared one take only the options that all have.
func (t *table) Declared(declaration source.Declaration) source.Table {
	d, options := t.definition, declaration.Options
	if declaration.Format != t.kind.Name {
		_, ofFormat, _ := settingsOf(options) // opening the table reports a wrong value
		options = slices.DeleteFunc(slices.Clone(options), func(o source.Option) bool { return slices.Contains(ofFormat, o) })
	} else if d.Schema == nil {
		d.Schema = declaration.Columns
	}
	d.Options = slices.Concat(options, d.Options)
	return t.kind.open(t.location, d)
}
