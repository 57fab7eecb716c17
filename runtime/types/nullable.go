package types

// WithNullableMembers returns t with a NULL allowed for every element, value and field, at any depth.
func WithNullableMembers(t *Type) *Type {
	if t == nil || !t.IsNested() {
		return t
	}
	open := Type{Kind: t.Kind, Key: WithNullableMembers(t.Key), Elem: WithNullableMembers(t.Elem), ElemNullable: t.Elem != nil}
	for _, field := range t.Fields {
		open.Fields = append(open.Fields, Field{Name: field.Name, Type: WithNullableMembers(field.Type), Nullable: true})
	}
	return &open
}
