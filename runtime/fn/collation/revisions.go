package collation

import (
	"strings"

	"golang.org/x/text/unicode/norm"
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

// revisionsFor returns the respelling of decomposed text for a locale.
func revisionsFor(locale string) *strings.Replacer {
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
	return strings.NewReplacer(pairs...)
}
