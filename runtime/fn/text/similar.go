package text

import (
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// soundexCodes has the code of each letter. Vowels (0) separate equal codes; H and W (7) do not.
const soundexCodes = "01230127022455012623017202"

// Soundex returns the four-character code of how str sounds in English, or str if it does not start with a letter.
//
//sql:func soundex(str string) string
func Soundex(cx *fn.Context, str string) string {
	letter := func(c byte) byte { return c&^0x20 - 'A' }
	if str == "" || letter(str[0]) >= 26 {
		return str
	}
	buf, previous := append(cx.Buffer(), 'A'+letter(str[0])), soundexCodes[letter(str[0])]
	for i := 1; i < len(str) && len(buf) < 4; i++ {
		code := byte('0')
		if letter(str[i]) < 26 {
			code = soundexCodes[letter(str[i])]
		}
		if code == '7' {
			continue
		}
		if code != '0' && code != previous {
			buf = append(buf, code)
		}
		previous = code
	}
	return cx.Keep(append(buf, "000"...)[:4])
}

// LuhnCheck returns true if str is all digits, and its last is the Luhn check digit of the others.
//
//sql:func luhn_check(str string) boolean
func LuhnCheck(str string) bool {
	sum := 0
	for i := range len(str) {
		digit := int(str[len(str)-1-i] - '0')
		if digit > 9 {
			return false
		}
		digit <<= i % 2
		sum += digit/10 + digit%10
	}
	return str != "" && sum%10 == 0
}

// Mask replaces the upper-case letters, lower-case letters, digits and other characters of str with the character given
// for each. NULL keeps them as they are.
//
//sql:func $mask(str string, upperChar string, lowerChar string, digitChar string, otherChar string) string
func Mask(cx *fn.Context, str string, upperChar, lowerChar, digitChar, otherChar value.Opt[string]) string {
	buf := cx.Buffer()
	for _, r := range str {
		mask, units := otherChar, utf16.RuneLen(r)
		switch {
		case units > 1: // Spark sees two surrogates, which are neither letters nor digits
		case unicode.IsUpper(r):
			mask = upperChar
		case unicode.IsLower(r):
			mask = lowerChar
		case unicode.IsDigit(r):
			mask = digitChar
		}
		if mask.Null {
			buf = utf8.AppendRune(buf, r)
			continue
		}
		for range units {
			buf = append(buf, mask.V...)
		}
	}
	return cx.Keep(buf)
}
