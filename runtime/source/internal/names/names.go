// Package names keeps two columns of a file, or two fields of a struct, from being taken for one. SQL ignores the case of names.
package names

import (
	"fmt"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Clash is two names that SQL cannot tell apart.
type Clash struct{ First, Second string }

func (c Clash) Error() string {
	if c.First == c.Second {
		return fmt.Sprintf("the name %s is there twice", types.QuoteName(c.First))
	}
	return fmt.Sprintf("there are both %s and %s, and SQL ignores the case of names", types.QuoteName(c.First), types.QuoteName(c.Second))
}

// In returns the error for a clash in some place, such as a file.
func (c Clash) In(place string) error {
	return sqlerr.Wrap(c, "COLUMN_ALREADY_EXISTS", "cannot use %s", place).
		Suggest("to write, rename one; to read, declare the table's columns")
}

// Find returns the index of the one field with that name, or -1.
func Find(fields []types.Field, name string) (int, error) {
	first := source.FindColumn(fields, name)
	for i := 0; i < len(fields) && first >= 0; i++ {
		if i != first && strings.EqualFold(fields[i].Name, name) {
			return first, Clash{fields[first].Name, fields[i].Name}
		}
	}
	return first, nil
}

// Check refuses columns among which, or within which, two have one name.
func Check(columns []types.Field, place string) error {
	var clash Clash
	found := types.Struct(columns...).Contains(func(t *types.Type) bool {
		spellings := map[string]string{}
		for _, field := range t.Fields {
			key := strings.ToLower(field.Name)
			if earlier, taken := spellings[key]; taken {
				clash = Clash{earlier, field.Name}
				return true
			}
			spellings[key] = field.Name
		}
		return false
	})
	if found {
		return clash.In(place)
	}
	return nil
}
