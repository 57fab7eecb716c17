package regex

import (
	"regexp"
	"sync"
	"unicode"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/internal/javare"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The boundaries are those that java.text.BreakIterator finds, which are not Unicode's: well-known is one word.

// sentenceEnd matches the end of a sentence. A group that takes part is the start of the next.
var sentenceEnd = sync.OnceValue(func() *regexp.Regexp {
	const (
		spaces  = `\t\r\f\n\x{2028}\p{Zs}`
		closers = `\p{Pe}\p{Pf}"'`
		stops   = `!?。！？`
		periods = `.．`
		period  = `[` + periods + `][` + periods + closers + `]*[` + spaces + `]`
		opener  = `(?:["']|[^\pL\pN\p{Cf},\x{2029}` + spaces + closers + stops + periods + `])`
	)
	return regexp.MustCompile(`\x{2029}|[।॥][` + spaces + `]*|` +
		period + `+([\p{Lu}\p{Lt}\p{Lm}\p{Lo}])|` + period + `{2,}(\pL)|` + period + `*(` + opener + `+\pL)|` +
		`[` + stops + `][` + stops + periods + closers + `]*[` + spaces + `]*\x{2029}?`)
})

// token matches the word, number or other character at the start of a text.
var token = sync.OnceValue(func() *regexp.Regexp {
	const (
		kanji   = `\x{3005}\x{4E00}-\x{9FA5}\x{F900}-\x{FA2D}`
		kata    = `\x{30A1}-\x{30FA}\x{30FD}\x{30FE}`
		hira    = `\x{3041}-\x{3094}\x{309D}\x{309E}`
		voicing = `\x{3099}-\x{309C}\x{30FB}\x{30FC}`
		marks   = `[\p{Mn}\p{Me}\p{Cf}]*`
		letters = `(?:(?:[^\PL` + kanji + kata + hira + voicing + `]|\p{Mc})` + marks + `)+`
		digits  = `(?:\pN` + marks + `)+`
		word    = letters + `(?:[\p{Pd}\p{Pc}\x{AD}\x{2027}"'.]` + letters + `)*[।॥]?`
		number  = digits + `(?:["',.\x{66B}]` + digits + `)*`
	)
	pattern := regexp.MustCompile(`(?s)\A(?:(?:` + word + `|[#.]|[^\P{Sc}¢])?(?:` + number + word + `)*` +
		`(?:` + number + `[%&¢\x{66A}‰‱]?)?|[` + kata + voicing + `]+|[` + hira + voicing + `]+|[` + kanji + `]+|.)`)
	pattern.Longest()
	return pattern
})

// search returns where the first match and its groups are.
func search(cx *fn.Context, pattern *regexp.Regexp, s string) []int {
	const longText = 4 << 10
	if len(s) > longText {
		return pattern.FindReaderSubmatchIndex(javare.Watched(&cx.Arena, s))
	}
	return pattern.FindStringSubmatchIndex(s)
}

func cutSentence(cx *fn.Context, s string) (sentence, rest string) {
	end := len(s)
	if match := search(cx, sentenceEnd(), s); match != nil {
		if end = max(match[2], match[4], match[6]); end < 0 {
			end = match[1]
		}
	}
	return s[:end], s[end:]
}

// Sentences splits str into sentences, and each into its words. The same rules serve every lang and country.
// Where a period is followed by symbols and no word, Spark may find more sentences.
//
//sql:func sentences(str string, lang string = '', country string = '') array<array<string not null> not null>
func Sentences(cx *fn.Context, str string, _, _ value.Opt[string]) value.List {
	sentences := cx.NewList()
	for str = text.MakeValidUTF8(cx, str); str != ""; {
		var sentence string
		words := cx.NewList()
		for sentence, str = cutSentence(cx, str); sentence != ""; {
			word := sentence[:search(cx, token(), sentence)[1]]
			if first := text.ASCII(word); unicode.IsLetter(first) || unicode.IsDigit(first) {
				words.Add(value.Some(word))
			}
			sentence = sentence[len(word):]
		}
		sentences.Add(value.Some(cx.KeepList(&words)))
	}
	return cx.KeepList(&sentences)
}
