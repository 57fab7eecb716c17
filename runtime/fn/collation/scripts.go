package collation

import (
	"math"
	"sync"
	"unicode"
)

// scriptOrder puts the letters of some scripts before all others, as Russian does with Cyrillic. x/text has no such rule.
type scriptOrder struct {
	// lastDigit is the weight of 9. Spaces, punctuation, symbols and digits stay before all letters.
	lastDigit int
	first     []weightRange
}

type weightRange struct{ least, most int }

// scriptOrders holds that of each locale, since finding one weighs all the letters of its scripts.
var scriptOrders sync.Map

func (o *unicodeOrder) orderScripts(locale string, scripts []string) scriptOrder {
	if len(scripts) == 0 {
		return scriptOrder{}
	}
	if known, ok := scriptOrders.Load(locale); ok {
		return known.(scriptOrder)
	}
	order := scriptOrder{lastDigit: o.letterWeight('9')}
	for _, script := range scripts {
		order.first = append(order.first, o.rangeOf(unicode.Scripts[script], order.lastDigit))
	}
	scriptOrders.Store(locale, order)
	return order
}

// rangeOf returns the weights of a script's letters. Those too new for x/text's tables lie elsewhere, and are left out.
func (o *unicodeOrder) rangeOf(script *unicode.RangeTable, lastDigit int) weightRange {
	const unassigned = '\u0378'
	unknown := o.letterWeight(unassigned) - unassigned // what the tables lack weighs this much more than its code point
	all := weightRange{least: math.MaxInt}
	add := func(lo, hi, stride rune) {
		for r := lo; r <= hi; r += stride {
			if weight := o.letterWeight(r); weight > lastDigit && weight != unknown+int(r) {
				all = weightRange{min(all.least, weight), max(all.most, weight)}
			}
		}
	}
	for _, run := range script.R16 {
		add(rune(run.Lo), rune(run.Hi), rune(run.Stride))
	}
	for _, run := range script.R32 {
		add(rune(run.Lo), rune(run.Hi), rune(run.Stride))
	}
	return all
}

func (o *unicodeOrder) letterWeight(r rune) int {
	letters := o.weigh(string(r))[letterLevel]
	if len(letters) == 0 {
		return 0
	}
	weight, _ := firstWeight(letters)
	return weight
}

// appendLetters adds the weights of the first level, each after the rank of its script.
func (s scriptOrder) appendLetters(key, letters []byte) []byte {
	if s.first == nil {
		return append(key, letters...)
	}
	for len(letters) > 0 {
		weight, size := firstWeight(letters)
		key = append(key, s.rank(weight))
		key = append(key, letters[:size]...)
		letters = letters[size:]
	}
	return key
}

// rank is never 0, which ends a level.
func (s scriptOrder) rank(weight int) byte {
	if weight <= s.lastDigit {
		return 1
	}
	for i, script := range s.first {
		if script.least <= weight && weight <= script.most {
			return byte(2 + i)
		}
	}
	return byte(2 + len(s.first))
}
