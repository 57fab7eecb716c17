package collation

import (
	"bytes"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
)

func strengthOf(spec collations.Spec) strengths {
	switch {
	case spec.IgnoresCase && spec.IgnoresAccents:
		return ciAI
	case spec.IgnoresCase:
		return ciAS
	case spec.IgnoresAccents:
		return csAI
	default:
		return csAS
	}
}

// equivalentsUnder yields each character of [equivalents], and the decomposed text that it equals at a strength.
func equivalentsUnder(strength strengths) iter.Seq2[string, string] {
	return func(yield func(character, equal string) bool) {
		for _, group := range equivalents {
			if group.under&strength == 0 {
				continue
			}
			for run := range strings.FieldsSeq(group.runs) {
				first, last, target := parseRun(run)
				for r := first; r <= last; r++ {
					equal := ""
					if target != 0 {
						equal = norm.NFD.String(string(target + r - first))
					}
					if !yield(string(r), equal) {
						return
					}
				}
			}
		}
	}
}

// parseRun returns the target 0 for characters that have no weight.
func parseRun(run string) (first, last, target rune) {
	codePoint := func(hex string) rune {
		n, _ := strconv.ParseInt(hex, 16, 32)
		return rune(n)
	}
	characters, equal, _ := strings.Cut(run, "=")
	from, to, isRange := strings.Cut(characters, "-")
	if !isRange {
		to = from
	}
	return codePoint(from), codePoint(to), codePoint(equal)
}

// equivalentPairs returns the arguments of a [strings.Replacer]. It leaves out what the language has a rule of its own for.
func equivalentPairs(spec collations.Spec, tag language.Tag) (pairs []string) {
	root, local := collate.New(language.Und), collate.New(tag)
	var keys collate.Buffer
	for character, equal := range equivalentsUnder(strengthOf(spec)) {
		keys.Reset()
		if bytes.Equal(root.KeyFromString(&keys, character), local.KeyFromString(&keys, character)) {
			pairs = append(pairs, character, equal)
		}
	}
	return pairs
}
