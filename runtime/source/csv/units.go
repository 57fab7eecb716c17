package csv

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	csvfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/csv"
)

const (
	// unitSymbol is a unit that is nothing else. One such as m or min may also be a size or a value.
	unitSymbol = `(?:[kmµ]g|[kcmµn]m|[mµn]s|[cdm][lL]|[kM]Wh?|Wh|[hkM]?Pa|[kM]?Hz|m?bar|ppm|ppb|rpm|mph|dB|°[CF]?|%|\p{Sc}|UTC|USD|EUR|GBP)`
	unitFactor = `(?:` + unitSymbol + `|[gmslhKVAWJNL]|min|sec|mol|deg)(?:[²³]|\^?-?[123])?`
	unitTerm   = unitFactor + `(?:[/·*]` + unitFactor + `)*`
)

var (
	// unit matches what only a row of units would hold: a symbol, a power, a quotient, or any common unit in brackets.
	unit = textfmt.LazyRegexp(`^\s*(?:` + unitSymbol + `|` + unitFactor + `[²³]|` + unitFactor + `[/·*]` + unitTerm + `|[(\[]` + unitTerm + `[)\]])\s*$`)
	// unitLike also matches what may as well be a value, such as (blank), NO_DATA or m.
	unitLike = textfmt.LazyRegexp(`^\s*(?:[(\[].*[)\]]|.*[%°²³µ_/\p{Sc}].*|[kcm]?[mgsl]|W|h|min)\s*$`)
)

// headerRowsOf returns 2 if the row below the names holds units, and otherwise 1.
func headerRowsOf(head string, rows []row) (int, *doubt) {
	body := withoutRepeats(rows[1:], rows[0])
	if len(body) < 3 || len(rows[0].cells) < 2 || body[0].hasTyped() || body[0].start != rows[1].start {
		return 1, nil
	}
	second := body[0]
	body = slices.DeleteFunc(body[1:], func(r row) bool { return !r.hasTyped() || csvfmt.TotalPhrase().MatchString(r.cells[0]) })
	var units, likeUnits, words, labels, unlabelled int
	for i, kind := range second.kinds {
		comesAgain := slices.ContainsFunc(body, func(r row) bool { return i < len(r.cells) && r.cells[i] == second.cells[i] })
		switch below := censusOf(body, i); {
		case kind == csvfmt.Blank && below[csvfmt.Word] == len(body):
			unlabelled++
		case kind != csvfmt.Word:
		case !below.isTyped(), comesAgain:
			labels++
		case unit().MatchString(second.cells[i]):
			units++
		case unitLike().MatchString(second.cells[i]):
			likeUnits++
		default:
			words++
		}
	}
	switch {
	case labels == 0 && units > 0 && words == 0 && units >= likeUnits:
		return 2, nil
	case units+likeUnits > 0, words > 1, words > 0 && labels == 0 && unlabelled > 0:
		return 1, doubtAbout(second, "this row has words above columns of figures, so it could be units, data or the header",
			withCount("headerRows", 2), withCount("headerRows", 1), withCount("skipRows", lineBreaks(head[:second.start])))
	default:
		return 1, nil
	}
}
