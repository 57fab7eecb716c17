package xml

import (
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// dialect is the options that reading and writing share: how fields are named, and how NULL is spelled.
type dialect struct {
	attributePrefix, valueTag string
	null                      value.Opt[string]
}

func dialectOf(o *textfmt.Options) dialect {
	o.Refuse("rowValidationXSDPath")
	o.Refuse("singleVariantColumn")
	d := dialect{attributePrefix: o.Text("attributePrefix", "_"), valueTag: o.Text("valueTag", "_VALUE")}
	if d.valueTag == "" || d.valueTag == d.attributePrefix {
		o.Reject("valueTag", "a name that differs from `attributePrefix`")
	}
	null, isSet := o.Lookup("nullValue")
	d.null = value.Opt[string]{V: null, Null: !isSet}
	return d
}
