package types

// HasLength reports whether t is CHAR(n) or VARCHAR(n).
func (t *Type) HasLength() bool { return t.Length > 0 || t.Padded }

// WithoutLengths replaces CHAR and VARCHAR by STRING, at any depth. Only the columns of a table keep their lengths.
func WithoutLengths(t *Type) *Type {
	if !t.Contains((*Type).HasLength) {
		return t
	}
	plain := Type{
		Kind: t.Kind, Collation: t.Collation, Key: WithoutLengths(t.Key), Elem: WithoutLengths(t.Elem), ElemNullable: t.ElemNullable,
	}
	for _, f := range t.Fields {
		f.Type = WithoutLengths(f.Type)
		plain.Fields = append(plain.Fields, f)
	}
	return &plain
}
