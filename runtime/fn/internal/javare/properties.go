package javare

import (
	"strings"
	"unicode"
)

var (
	lineEnds        = spans("\n\n\r\r\u0085\u0085\u2028\u2029")
	verticalSpace   = union(lineEnds, spans("\v\f"))
	horizontalSpace = spans("\t\t  \u00A0\u00A0\u1680\u1680\u180E\u180E\u2000\u200A\u202F\u202F\u205F\u205F\u3000\u3000")
)

// posixClasses are the ends of the ranges of \p{Alpha} and the like, which are ASCII unless the flag U is set.
var posixClasses = map[string]string{
	"Lower": "az", "Upper": "AZ", "Alpha": "azAZ", "Digit": "09", "Alnum": "azAZ09", "XDigit": "afAF09",
	"Punct": "!/:@[`{~", "Graph": "!~", "Print": " ~", "Blank": "\t\t  ", "Space": "\t\r  ", "Cntrl": "\x00\x1F\x7F\x7F",
	"ASCII": "\x00\x7F", "L1": "\x00\u00FF", "all": "\x00\U0010FFFF",
}

// shorthand returns the class of \d, \s, \w, \h or \v.
func shorthand(letter rune, f flags) runeSet {
	name, ascii := "WORD", "azAZ09__"
	switch letter {
	case 'h':
		return horizontalSpace
	case 'v':
		return verticalSpace
	case 'd':
		name, ascii = "DIGIT", posixClasses["Digit"]
	case 's':
		name, ascii = "SPACE", posixClasses["Space"]
	}
	if f&unicodeClasses != 0 {
		return binaryProperty(name, f)
	}
	return spans(ascii)
}

// property returns the class of \p{name}, or nil if there is none that we know.
func property(name string, f flags) runeSet {
	if key, val, ok := strings.Cut(name, "="); ok {
		switch strings.ToLower(key) {
		case "sc", "script":
			return script(val)
		case "blk", "block":
			return block(val)
		case "gc", "general_category":
			return category(val, f)
		}
		return nil
	}
	if rest, ok := strings.CutPrefix(name, "In"); ok {
		return block(rest)
	}
	if rest, ok := strings.CutPrefix(name, "Is"); ok {
		if set := binaryProperty(rest, f); set != nil {
			return set
		}
		if set := category(rest, f); set != nil {
			return set
		}
		return script(rest)
	}
	if _, posix := posixClasses[name]; posix && f&unicodeClasses != 0 {
		if set := binaryProperty(name, f); set != nil {
			return set
		}
	}
	return category(name, f)
}

func script(name string) runeSet {
	for known, table := range unicode.Scripts {
		if strings.EqualFold(known, name) {
			return fromTables(table)
		}
	}
	return nil
}

// javaMethods names the binary property that each of java.lang.Character's tests stands for.
var javaMethods = map[string]string{
	"javaLowerCase": "LOWER", "javaUpperCase": "UPPER", "javaTitleCase": "TITLECASE", "javaDigit": "DIGIT",
	"javaLetter": "LETTER", "javaAlphabetic": "ALPHA", "javaIdeographic": "IDEOGRAPHIC", "javaDefined": "ASSIGNED",
	"javaISOControl": "CONTROL",
}

func category(name string, f flags) runeSet {
	if f&ignoreCase != 0 {
		switch name {
		case "Lu", "Ll", "Lt":
			name = "LC"
		case "Lower", "Upper":
			name = "Alpha"
		}
	}
	switch name {
	case "LD", "javaLetterOrDigit":
		return fromTables(unicode.L, unicode.Nd)
	case "javaSpaceChar":
		return fromTables(unicode.Z)
	case "javaWhitespace":
		noBreak := spans("\u00A0\u00A0\u2007\u2007\u202F\u202F")
		return union(fromTables(unicode.Z), spans("\t\r\x1C\x1F")).intersect(noBreak.complement())
	}
	if table := unicode.Categories[name]; table != nil {
		return fromTables(table)
	}
	if ends, ok := posixClasses[name]; ok {
		return spans(ends)
	}
	return binaryProperty(javaMethods[name], f)
}

// binaryProperty follows annex C of Unicode Technical Standard #18, as Java does.
func binaryProperty(name string, f flags) runeSet {
	name = strings.ReplaceAll(strings.ToUpper(name), "_", "")
	of := func(other string) runeSet { return binaryProperty(other, 0) }
	switch name {
	case "LOWER", "LOWERCASE", "UPPER", "UPPERCASE", "TITLECASE":
		if f&ignoreCase != 0 {
			return union(of("LOWER"), of("UPPER"), of("TITLECASE"))
		}
	case "ALNUM":
		return union(of("ALPHA"), of("DIGIT"))
	case "WORD":
		return union(of("ALNUM"), fromTables(unicode.M, unicode.Pc, unicode.Join_Control))
	case "BLANK":
		return union(fromTables(unicode.Zs), spans("\t\t"))
	case "GRAPH":
		return fromTables(unicode.Z, unicode.Cc, unicode.Cs, unicode.Cn).complement()
	case "PRINT":
		return union(of("GRAPH"), fromTables(unicode.Zs))
	case "ASSIGNED":
		return fromTables(unicode.Cn).complement()
	}
	return fromTables(propertyTables[name]...)
}

var (
	lowerTables = []*unicode.RangeTable{unicode.Ll, unicode.Other_Lowercase}
	upperTables = []*unicode.RangeTable{unicode.Lu, unicode.Other_Uppercase}
	hexTables   = []*unicode.RangeTable{unicode.Nd, unicode.Hex_Digit}
	alphaTables = []*unicode.RangeTable{
		unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase,
	}
)

var propertyTables = map[string][]*unicode.RangeTable{
	"ALPHA": alphaTables, "ALPHABETIC": alphaTables, "LOWER": lowerTables, "LOWERCASE": lowerTables,
	"UPPER": upperTables, "UPPERCASE": upperTables, "XDIGIT": hexTables, "HEXDIGIT": hexTables,
	"TITLECASE": {unicode.Lt}, "LETTER": {unicode.L}, "DIGIT": {unicode.Nd}, "IDEOGRAPHIC": {unicode.Ideographic},
	"PUNCT": {unicode.P}, "PUNCTUATION": {unicode.P}, "CNTRL": {unicode.Cc}, "CONTROL": {unicode.Cc},
	"SPACE": {unicode.White_Space}, "WHITESPACE": {unicode.White_Space}, "JOINCONTROL": {unicode.Join_Control},
	"NONCHARACTERCODEPOINT": {unicode.Noncharacter_Code_Point},
}
