package types

// IsCollated reports whether t is a string whose collation is not UTF8_BINARY.
func (t *Type) IsCollated() bool { return t.Collation != "" }

// HasCollation reports whether t is such a string, or holds one at any depth.
func (t *Type) HasCollation() bool { return t.Contains((*Type).IsCollated) }

// WithoutCollations returns t with UTF8_BINARY for each of its strings.
func WithoutCollations(t *Type) *Type {
	if !t.HasCollation() {
		return t
	}
	return MapStrings(t, func(text *Type) *Type {
		if text.HasLength() {
			return &Type{Kind: StringKind, Length: text.Length, Padded: text.Padded}
		}
		return String
	})
}

// MapStrings returns t with each string type in it, at any depth, replaced by f of it.
func MapStrings(t *Type, f func(text *Type) *Type) *Type {
	switch {
	case t == nil:
		return nil
	case t.Kind == StringKind:
		return f(t)
	case !t.IsNested():
		return t
	}
	mapped := Type{Kind: t.Kind, Key: MapStrings(t.Key, f), Elem: MapStrings(t.Elem, f), ElemNullable: t.ElemNullable}
	for _, field := range t.Fields {
		field.Type = MapStrings(field.Type, f)
		mapped.Fields = append(mapped.Fields, field)
	}
	return &mapped
}
