package variant

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Validate fails unless all of a SQL value can be read, and no object in it has a name twice.
func Validate(packed string) error { return Of(packed).Validate() }

// Validate fails unless all of v can be read, and no object in it has a name twice.
func (v Value) Validate() error { return validate(v, 0) }

func validate(v Value, depth int) error {
	kind := v.Kind()
	if kind == Damaged {
		return ErrDamaged
	}
	if !v.IsContainer() {
		return nil
	}
	members := v.Members()
	ascending, previous, seen := true, "", 0
	err := members.Each(depth, func(name string, member Value) error {
		ascending = ascending && (seen == 0 || previous < name)
		previous = name
		seen++
		return validate(member, depth+1)
	})
	if err != nil || kind == Array || ascending {
		return err
	}
	return checkDistinct(&members)
}

func checkDistinct(fields *Members) error {
	names := make([]string, fields.Len())
	for i := range names {
		names[i], _ = fields.Name(i)
	}
	slices.SortFunc(names, strings.Compare)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			return errDuplicate(names[i])
		}
	}
	return nil
}

func errDuplicate(name string) error {
	return sqlerr.New("VARIANT_DUPLICATE_KEY", "an object of a VARIANT has the field %.100q twice", name)
}
