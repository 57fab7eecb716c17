// Package collations reads the names of Spark's collations. It compares no strings, so it links no tables.
package collations

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// The collations that belong to no locale.
const (
	Binary    = "UTF8_BINARY"
	LowerCase = "UTF8_LCASE"
	Unicode   = "UNICODE"
)

// Indeterminate is the collation of a string that is made from others whose collations disagree. Spark spells it so.
const Indeterminate = "null"

// The catalog and the schema that all collations are in.
const (
	Catalog = "SYSTEM"
	Schema  = "BUILTIN"
)

// ICUVersion is that of the library whose orders Spark has, and which those here are checked against.
const ICUVersion = "77.1.0.0"

// Spec is what the name of a collation says.
type Spec struct {
	// Base is [Binary], [LowerCase], [Unicode] or the name of a [Locale].
	Base string
	// IgnoresCase and IgnoresAccents are the modifiers CI and AI.
	IgnoresCase, IgnoresAccents bool
	// TrimsSpaces is the modifier RTRIM.
	TrimsSpaces bool
}

// Parse reads a name in any case, with its modifiers in any order.
func Parse(name string) (Spec, error) {
	if spec, ok := parse(name); ok {
		return spec, nil
	}
	return Spec{}, errInvalidName(name)
}

func errInvalidName(name string) error {
	return sqlerr.New("COLLATION_INVALID_NAME", "there is no collation named `%s`", name).
		Suggest("SELECT name FROM collations() lists them")
}

func parse(name string) (spec Spec, ok bool) {
	words := strings.Split(strings.ToUpper(name), "_")
	given := map[string]bool{}
	for len(words) > 1 && slices.Contains([]string{"CI", "CS", "AI", "AS", "RTRIM"}, words[len(words)-1]) {
		modifier := words[len(words)-1]
		if given[modifier] {
			return Spec{}, false
		}
		given[modifier] = true
		words = words[:len(words)-1]
	}
	spec = Spec{Base: strings.Join(words, "_"), IgnoresCase: given["CI"], IgnoresAccents: given["AI"], TrimsSpaces: given["RTRIM"]}
	switch {
	case given["CI"] && given["CS"], given["AI"] && given["AS"]:
		return Spec{}, false
	case !spec.UsesUnicodeOrder():
		delete(given, "RTRIM")
		return spec, len(given) == 0
	case spec.Base == Unicode:
		return spec, true
	}
	locale, ok := LocaleNamed(spec.Base)
	spec.Base = locale.Name
	return spec, ok
}

// Of reads the collation of a type, which is empty for [Binary].
func Of(collation string) (Spec, error) {
	switch collation {
	case "":
		return Spec{Base: Binary}, nil
	case Indeterminate:
		return Spec{}, sqlerr.New("INDETERMINATE_COLLATION", "the string is made from others whose collations differ, so it cannot be compared").
			Suggest("choose one with COLLATE")
	default:
		return Parse(collation)
	}
}

// Resolve returns the collation of a type for a name that a query gives, which may start with SYSTEM.BUILTIN.
func Resolve(parts []string) (string, error) {
	if len(parts) == 3 && strings.EqualFold(parts[0], Catalog) && strings.EqualFold(parts[1], Schema) {
		parts = parts[2:]
	}
	spec, err := Parse(strings.Join(parts, "."))
	if err != nil {
		return "", err
	}
	return spec.Collation(), spec.CheckSupported()
}

// UsesUnicodeOrder reports whether the collation follows the Unicode Collation Algorithm.
func (s Spec) UsesUnicodeOrder() bool { return s.Base != Binary && s.Base != LowerCase }

// Name returns the name as Spark normalises it.
func (s Spec) Name() string {
	name := s.Base
	if s.IgnoresCase {
		name += "_CI"
	}
	if s.IgnoresAccents {
		name += "_AI"
	}
	if s.TrimsSpaces {
		name += "_RTRIM"
	}
	return name
}

// Collation returns the name as a type holds it.
func (s Spec) Collation() string {
	if s == (Spec{Base: Binary}) {
		return ""
	}
	return s.Name()
}

// CheckSupported refuses a locale whose order would differ from Spark's.
func (s Spec) CheckSupported() error {
	if locale, ok := LocaleNamed(s.Base); ok && locale.Tag == "" {
		return sqlerr.New("UNSUPPORTED_FEATURE.COLLATION", "the collation %s is not supported: the rules of %s are not available",
			s.Name(), locale.Language).Suggest("use UNICODE, which has the rules that all languages share")
	}
	return nil
}

// All returns the supported collations in the order in which Spark lists them.
func All() []Spec {
	all := []Spec{{Base: Binary}, {Base: LowerCase}, {Base: Binary, TrimsSpaces: true}, {Base: LowerCase, TrimsSpaces: true}}
	bases := []string{Unicode}
	for _, locale := range locales {
		if locale.Tag != "" {
			bases = append(bases, locale.Name)
		}
	}
	for _, base := range bases {
		for _, modifiers := range []string{"", "_AI", "_AI_RTRIM", "_CI", "_CI_AI", "_CI_AI_RTRIM", "_CI_RTRIM", "_RTRIM"} {
			spec, _ := parse(base + modifiers)
			all = append(all, spec)
		}
	}
	return all
}
