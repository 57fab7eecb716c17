package format

// VariantType marks a group as a variant.
type VariantType struct {
	SpecificationVersion *int8 `thrift:"1"`
}

// The members of the group of a variant. A shredded field or element is a group of the last two.
const (
	VariantMetadata   = "metadata"
	VariantValue      = "value"
	VariantTypedValue = "typed_value"
)
