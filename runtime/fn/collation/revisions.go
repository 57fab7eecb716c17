package collation

import (
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
)

// x/text's tables are those of Unicode 6.2. Two later changes decide whether everyday words are equal,
// so texts are respelled to have the weights that they have now.

// accentedCyrillic were letters of their own, and are now a plain letter with an accent.
const accentedCyrillic = "ӑӓӛѓӗӝӟӥїќӧӫўӱӳӵӹӭѷ"

// ownCyrillic are those that a language still counts as letters.
var ownCyrillic = map[string]string{"be": "ў", "mk": "ѓќ", "uk": "ї"}

// curlyQuotes are now straight ones with an accent. The marks here are accents that sort in the same order.
var curlyQuotes = []string{
	"‘", "'\u20d0", "’", "'\u20d1", "‚", "'\u20d4", "‛", "'\u20d5",
	"“", "\"\u20d0", "”", "\"\u20d1", "„", "\"\u20d4", "‟", "\"\u20d5",
}

// revisions holds the respelling of each collation, since making one weighs thousands of characters.
var revisions sync.Map

// revisionsFor returns the respelling of decomposed text for a collation, whose locale has that name and tag.
func revisionsFor(spec collations.Spec, locale string, tag language.Tag) *strings.Replacer {
	if known, ok := revisions.Load(spec); ok {
		return known.(*strings.Replacer)
	}
	replacer := strings.NewReplacer(append(revisedPairs(locale), equivalentPairs(spec, tag)...)...)
	revisions.Store(spec, replacer)
	return replacer
}

// revisedPairs returns the arguments of a [strings.Replacer] for curly quotes and Cyrillic.
func revisedPairs(locale string) []string {
	const separator = "\u034f" // it has no weight, and keeps its neighbours from being read as one letter
	pairs := append([]string(nil), curlyQuotes...)
	for _, letter := range accentedCyrillic {
		if strings.ContainsRune(ownCyrillic[locale], letter) {
			continue
		}
		for _, spelling := range []string{string(letter), strings.ToUpper(string(letter))} {
			parts := []rune(norm.NFD.String(spelling))
			pairs = append(pairs, string(parts), string(parts[0])+separator+string(parts[1]))
		}
	}
	return pairs
}
