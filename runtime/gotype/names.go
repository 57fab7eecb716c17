package gotype

import (
	"slices"
	"strings"
	"unicode"
)

// SQLName returns what SQL calls a Go name: DeptID is dept_id, HTTPStatus is http_status and UserIDs is user_ids.
func SQLName(goName string) string {
	runes := []rune(goName)
	var name strings.Builder
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && startsWord(runes[i-1], runes[i+1:]) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// startsWord reports whether a capital letter begins a word, given what stands around it.
func startsWord(before rune, after []rune) bool {
	if !unicode.IsUpper(before) {
		return before != '_'
	}
	lowerAt := func(i int) bool { return i < len(after) && unicode.IsLower(after[i]) }
	return lowerAt(0) && (after[0] != 's' || lowerAt(1))
}

var initialisms = strings.Fields("api cpu csv dns html http https id ip json sku sql tcp udp uri url utc uuid xml")

// GoName returns the exported Go name for a SQL name: dept_id is DeptID. Different names may get the same one.
func GoName(sqlName string) string {
	var name string
	for word := range strings.FieldsFuncSeq(sqlName, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		length := len(string([]rune(word)[0]))
		if slices.Contains(initialisms, word) {
			length = len(word)
		} else if singular := strings.TrimSuffix(word, "s"); slices.Contains(initialisms, singular) {
			length = len(singular)
		}
		name += strings.ToUpper(word[:length]) + word[length:]
	}
	if name == "" || !unicode.IsUpper([]rune(name)[0]) {
		return "X" + name
	}
	return name
}

// FindField returns the index of the field that holds a column, or -1. Failing an exact match, it disregards case,
// and then underscores too, so that Address2 holds address_2.
func FindField(fields []Field, column string) int {
	bare := func(name string) string { return strings.ReplaceAll(name, "_", "") }
	for _, holds := range []func(Field) bool{
		func(f Field) bool { return f.Name == column },
		func(f Field) bool { return strings.EqualFold(f.Name, column) },
		func(f Field) bool { return strings.EqualFold(bare(f.Name), bare(column)) },
	} {
		if i := slices.IndexFunc(fields, holds); i >= 0 {
			return i
		}
	}
	return -1
}
