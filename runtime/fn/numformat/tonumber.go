package numformat

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// ToNumber reads str as format describes it.
//
//sql:func $to_number(str string, format string) ?
func ToNumber(cx *fn.Context, str, format string) (decimal.Int128, error) {
	p, err := pictures.Get(cx, format)
	if err != nil {
		return decimal.Int128{}, err
	}
	r := pictureReader{rest: str}
	r.signs(p.before)
	if p.groups != nil {
		r.whole(p.groups)
	}
	places := 0
	if p.point && r.accept(".") && p.places > 0 {
		places = r.run()
	}
	r.signs(p.after)
	if r.failed || !strings.ContainsAny(str, "0123456789") || r.rest != "" || r.bracketed || places > p.places {
		return decimal.Int128{}, sqlerr.New("INVALID_FORMAT.MISMATCH_INPUT",
			"'%.100s' does not match the number format '%s'", str, p.text).Suggest("try_to_number gives NULL instead")
	}
	if r.negative {
		r.unscaled = r.unscaled.Neg()
	}
	return r.unscaled.Mul(decimal.Pow10(p.places - places)), nil
}

type pictureReader struct {
	rest                        string
	unscaled                    decimal.Int128
	negative, bracketed, failed bool
}

func (r *pictureReader) accept(char string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, char)
	return found
}

func (r *pictureReader) signs(signs string) {
	for _, sign := range signs {
		switch {
		case sign == '$':
			r.failed = r.failed || r.rest != "" && !r.accept("$")
		case sign == '<':
			r.bracketed = r.accept("<")
		case sign == '>':
			if r.bracketed && r.accept(">") {
				r.negative, r.bracketed = !r.negative, false
			}
		case r.accept("-"):
			r.negative = !r.negative
		case sign == 'S':
			r.accept("+")
		}
	}
}

// run reads digits, among which white space is ignored, and counts them.
func (r *pictureReader) run() (count int) {
	for {
		if r.rest = strings.TrimLeft(r.rest, " \t\n\v\f\r"); r.rest == "" || r.rest[0]-'0' > 9 {
			return count
		}
		r.unscaled = r.unscaled.Mul(decimal.Wide(10)).Add(decimal.Wide(int64(r.rest[0] - '0')))
		r.rest, count = r.rest[1:], count+1
	}
}

// whole reads the groups of digits before the point, which are matched from the right.
func (r *pictureReader) whole(groups []string) {
	sizes := append(make([]int, 0, 16), r.run())
	for r.accept(",") {
		sizes = append(sizes, r.run())
	}
	for _, group := range slices.Backward(groups) {
		size := 0
		if last := len(sizes) - 1; last >= 0 {
			size, sizes = sizes[last], sizes[:last]
		}
		r.failed = r.failed || size > len(group) || size < len(group) && group[0] == '0'
	}
	r.failed = r.failed || len(sizes) > 0
}
