package javare

import "strings"

// blocks are the Unicode blocks that patterns commonly name. Go's tables have none.
var blocks = map[string]runeRange{
	"BASICLATIN": {0x0000, 0x007F}, "LATIN1SUPPLEMENT": {0x0080, 0x00FF}, "LATINEXTENDEDA": {0x0100, 0x017F},
	"LATINEXTENDEDB": {0x0180, 0x024F}, "COMBININGDIACRITICALMARKS": {0x0300, 0x036F}, "GREEK": {0x0370, 0x03FF},
	"CYRILLIC": {0x0400, 0x04FF}, "ARMENIAN": {0x0530, 0x058F}, "HEBREW": {0x0590, 0x05FF}, "ARABIC": {0x0600, 0x06FF},
	"DEVANAGARI": {0x0900, 0x097F}, "THAI": {0x0E00, 0x0E7F}, "GENERALPUNCTUATION": {0x2000, 0x206F},
	"CURRENCYSYMBOLS": {0x20A0, 0x20CF}, "CJKSYMBOLSANDPUNCTUATION": {0x3000, 0x303F}, "HIRAGANA": {0x3040, 0x309F},
	"KATAKANA": {0x30A0, 0x30FF}, "CJKUNIFIEDIDEOGRAPHS": {0x4E00, 0x9FFF}, "HANGULSYLLABLES": {0xAC00, 0xD7AF},
	"HALFWIDTHANDFULLWIDTHFORMS": {0xFF00, 0xFFEF}, "EMOTICONS": {0x1F600, 0x1F64F},
}

func block(name string) runeSet {
	if span, ok := blocks[strings.NewReplacer(" ", "", "_", "", "-", "").Replace(strings.ToUpper(name))]; ok {
		return runeSet{span}
	}
	return nil
}
