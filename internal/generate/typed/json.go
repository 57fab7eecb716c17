package typed

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

// JSONCase is a way to name fields in JSON.
type JSONCase string

// The ways, with what they make of a column Account_ID.
const (
	AsColumn JSONCase = "column" // Account_ID
	Snake    JSONCase = "snake"  // account_id
	Camel    JSONCase = "camel"  // accountId
	Pascal   JSONCase = "pascal" // AccountId
	NoTags   JSONCase = "off"
)

// IsKnown reports whether c is one of the ways.
func (c JSONCase) IsKnown() bool {
	return slices.Contains([]JSONCase{AsColumn, Snake, Camel, Pascal, NoTags}, c)
}

// JSONStyle says which JSON tags structs get. The zero value is [AsColumn], with none for parameters.
type JSONStyle struct {
	Case     JSONCase
	OmitNull bool
}

// hidden is the tag of a field that JSON leaves out.
const hidden = "-"

// NameInJSON gives a column a name whatever the style, or with "-" leaves it out.
func (t *Table) NameInJSON(index int, name string) {
	if t.JSONNames == nil {
		t.JSONNames = map[int]string{}
	}
	t.JSONNames[index] = name
}

// tag returns that of a field, or nothing. taken has the names of the struct's other fields.
func (s JSONStyle) tag(m member, goName string, taken *gosyntax.Names) string {
	name := m.jsonName
	switch {
	case name == hidden, name == "" && s.Case == NoTags:
		return name
	case name == "":
		name = s.Case.spell(m.Name, goName)
	}
	name = unique(taken, name)
	if s.OmitNull && m.Nullable {
		return name + ",omitzero"
	}
	return name
}

func (c JSONCase) spell(sqlName, goName string) string {
	isOdd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if sqlName == "" || strings.ContainsFunc(sqlName, isOdd) {
		sqlName = gotype.SQLName(goName)
	}
	words := gosyntax.Words(gotype.SQLName(sqlName))
	switch {
	case c == "", c == AsColumn, len(words) == 0:
		return sqlName
	case c == Snake:
		return strings.Join(words, "_")
	}
	for i, word := range words {
		if letters := []rune(word); i > 0 || c == Pascal {
			letters[0] = unicode.ToUpper(letters[0])
			words[i] = string(letters)
		}
	}
	return strings.Join(words, "")
}
