package types

import (
	"strings"
	"testing"
)

// namesWhere lists the kinds that match, by their numbers.
func namesWhere(match func(*Type) bool) string {
	var names []string
	for kind := range Kind(len(kinds)) {
		if match(&Type{Kind: kind}) {
			names = append(names, kind.String())
		}
	}
	return strings.Join(names, " ")
}

func TestClassesOfKinds(t *testing.T) {
	not := func(match func(*Type) bool) func(*Type) bool {
		return func(t *Type) bool { return !match(t) }
	}
	after := func(kind Kind) func(*Type) bool {
		return func(t *Type) bool { return kind.Precedes(t.Kind) }
	}
	for _, test := range []struct {
		class string
		match func(*Type) bool
		want  string
	}{
		{"integral", (*Type).IsIntegral, "tinyint smallint int bigint"},
		{"exact", (*Type).IsExact, "tinyint smallint int bigint decimal"},
		{"floating", (*Type).IsFloating, "float double"},
		{"numeric", (*Type).IsNumeric, "tinyint smallint int bigint decimal float double"},
		{"datetime", (*Type).IsDatetime, "date timestamp timestamp_ntz"},
		{"timestamp", (*Type).IsTimestamp, "timestamp timestamp_ntz"},
		{"interval", (*Type).IsInterval, "year_month day_time"},
		{"nested", (*Type).IsNested, "array map struct"},
		{"not atomic", not((*Type).IsAtomic), "void interval array map struct"},
		{"not orderable", not((*Type).IsOrderable), "interval map variant"},
		{"not after void", not(after(NullKind)), "void"},
		{"after tinyint", after(TinyIntKind), "smallint int bigint decimal float double"},
		{"after decimal", after(DecimalKind), "float double"},
		{"after double", after(DoubleKind), ""},
		{"after string", after(StringKind), "binary"},
		{"after date", after(DateKind), "timestamp timestamp_ntz"},
		{"after timestamp_ntz", after(TimestampNTZKind), "timestamp"},
	} {
		if got := namesWhere(test.match); got != test.want {
			t.Errorf("%s: got %q, want %q", test.class, got, test.want)
		}
	}
}
