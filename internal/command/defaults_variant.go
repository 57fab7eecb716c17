package command

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// variantSQL spells a VARIANT part by part. JSON text would not do, since it has no dates, bytes or FLOAT.
func variantSQL(v variant.Value) string {
	switch v.Kind() {
	case variant.Null:
		return "parse_json('null')"
	case variant.Array:
		return containerSQL(v, "array", "[]")
	case variant.Object:
		return containerSQL(v, "map", "{}")
	default: // it has a SQL type: a UUID comes only from a file, which no default reads
		scalar, t := v.Scalar(new(value.Arena))
		return "CAST(" + constantSQL(value.Some(scalar), t) + " AS VARIANT)"
	}
}

func containerSQL(v variant.Value, constructor, emptyJSON string) string {
	members := v.Members()
	if members.Len() == 0 {
		return "parse_json(" + stringSQL(emptyJSON) + ")"
	}
	var args []string
	for i := range members.Len() {
		if v.Kind() == variant.Object {
			name, _ := members.Name(i)
			args = append(args, stringSQL(name))
		}
		args = append(args, variantSQL(members.At(i)))
	}
	return "to_variant_object(" + constructor + "(" + strings.Join(args, ", ") + "))"
}
