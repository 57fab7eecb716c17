package collation

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

// The levels of the Unicode Collation Algorithm. A difference at one counts only if those before it have none.
const (
	letterLevel = iota
	accentLevel
	caseLevel
	levelCount
)

// weights are those of a text at each level.
type weights [levelCount][]byte

// unicodeOrder is x/text's collator, and what Spark's ICU has beyond it: an order of scripts, and a level for case alone.
type unicodeOrder struct {
	collations.Spec
	tag        language.Tag
	collator   *collate.Collator
	buffer     collate.Buffer
	scripts    scriptOrder
	upperFirst bool
	revisions  *strings.Replacer
}

func newUnicodeOrder(spec collations.Spec) *unicodeOrder {
	locale, _ := collations.LocaleNamed(spec.Base)
	tag := language.MustParse(cmp.Or(locale.Tag, "und"))
	o := &unicodeOrder{Spec: spec, tag: tag, collator: collate.New(tag), revisions: strings.NewReplacer(revisedPairs(locale.Name)...)}
	o.upperFirst = tag.TypeForKey("kf") == "upper"
	o.scripts = o.orderScripts(locale.Name, strings.Fields(locale.Scripts))
	// The equivalents come last, since one in another script would stretch the range of a script.
	o.revisions = revisionsFor(spec, locale.Name, tag)
	return o
}

// levelEnd is less than any weight, so a text sorts before those that it is the start of.
const levelEnd = "\x00\x00"

func (o *unicodeOrder) appendKey(key []byte, str string) []byte {
	all := o.weigh(str)
	key = o.scripts.appendLetters(key, all[letterLevel])
	if !o.IgnoresAccents {
		key = append(key, levelEnd...)
		key = append(key, all[accentLevel]...)
	}
	if o.IgnoresCase {
		return key
	}
	key = append(key, levelEnd...)
	switch {
	case o.IgnoresAccents:
		return o.appendCases(key, str)
	case o.upperFirst:
		key = o.appendCases(key, str)
		key = append(key, levelEnd...)
		return append(key, o.weigh(str)[caseLevel]...)
	default:
		return append(key, all[caseLevel]...)
	}
}

// revised returns a text in the spelling that has ICU's weights in x/text's tables.
func (o *unicodeOrder) revised(str string) string {
	if text.IsASCII(str) {
		return str
	}
	return o.revisions.Replace(norm.NFD.String(str))
}

// weigh cuts x/text's key at the ends of its levels. The result lasts until the next call.
func (o *unicodeOrder) weigh(str string) (all weights) {
	o.buffer.Reset()
	key := o.collator.KeyFromString(&o.buffer, o.revised(str))
	for level := range caseLevel {
		end := 0
		for key[end] != 0 || key[end+1] != 0 {
			_, size := firstWeight(key[end:])
			end += size
		}
		all[level], key = key[:end], key[end+len(levelEnd):]
	}
	all[caseLevel] = key
	return all
}

// firstWeight reads a weight of one of the first two levels. It has two bytes, or three if its first bit is set.
func firstWeight(level []byte) (weight, size int) {
	if level[0] < 0x80 {
		return int(level[0])<<8 | int(level[1]), 2
	}
	return int(level[0]&0x7F)<<16 | int(level[1])<<8 | int(level[2]), 3
}

// appendCases adds a byte for each letter's case. x/text's third level will not do, since accents show in it too.
func (o *unicodeOrder) appendCases(key []byte, str string) []byte {
	str = o.revised(str)
	for str != "" {
		size := o.firstLetter(str)
		key = o.appendCasesOf(key, str[:size])
		str = str[size:]
	}
	return key
}

// appendCasesOf adds the case of each weight of one letter: ß has two, and Danish aa one.
func (o *unicodeOrder) appendCasesOf(key []byte, letter string) []byte {
	const lower, mixed, upper = 1, 2, 3
	var cases []byte
	for _, r := range norm.NFKD.String(letter) {
		if isUpper(r) {
			cases = append(cases, upper)
		} else if unicode.In(r, unicode.Ll, unicode.Lo, unicode.Number) || cases == nil {
			cases = append(cases, lower)
		}
	}
	for letters := o.weigh(letter)[letterLevel]; len(letters) > 0; {
		_, size := firstWeight(letters)
		letters = letters[size:]
		next := cases[0]
		if len(letters) == 0 && slices.Min(cases) != slices.Max(cases) {
			next = mixed
		}
		if o.upperFirst {
			next = lower + upper - next
		}
		key = append(key, next)
		if len(cases) > 1 {
			cases = cases[1:]
		}
	}
	return key
}

// firstLetter returns the size of the first letter with its accents, and with those that the language reads with it,
// as Czech does ch.
func (o *unicodeOrder) firstLetter(str string) int {
	size := firstCluster(str)
	for o.tag != language.Und && size < len(str) {
		next := firstCluster(str[size:])
		if !o.contracts(str[:size], str[size:size+next]) {
			break
		}
		size += next
	}
	return size
}

func firstCluster(str string) int {
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(str, -1)
	return len(cluster)
}

// contracts reports whether two texts count as other letters together than apart.
func (o *unicodeOrder) contracts(left, right string) bool {
	apart := string(o.weigh(left)[letterLevel])
	apart += string(o.weigh(right)[letterLevel])
	return apart != string(o.weigh(left + right)[letterLevel])
}

// isUpper counts kana of the full size as capitals, as ICU does.
func isUpper(r rune) bool {
	const smallKana = "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶㇰㇱㇲㇳㇴㇵㇶㇷㇸㇹㇺㇻㇼㇽㇾㇿ"
	if unicode.In(r, unicode.Hiragana, unicode.Katakana) {
		return unicode.Is(unicode.Lo, r) && !strings.ContainsRune(smallKana, r)
	}
	return unicode.IsUpper(r)
}
