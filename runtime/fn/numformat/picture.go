package numformat

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Picture is a format of to_number and to_char, such as $9,990.00MI.
type Picture struct {
	text          string
	before, after string   // the signs, each as one of < S M $ and >, where M is MI and the brackets are PR
	groups        []string // of the digits before the point; a group that starts with 0 is required
	point         bool
	places        int
}

var pictures = fn.Cache[*Picture]{Prepare: ParsePicture}

// pictureSynonyms leaves one character for each element. Those that it makes are first hidden as ?, which is none.
var pictureSynonyms = strings.NewReplacer("D", ".", "G", ",", "MI", "M", "PR", ">", "M", "?", ">", "?", "<", "?")

// ParsePicture checks a format, whose case does not matter.
func ParsePicture(text string) (*Picture, error) {
	rest := pictureSynonyms.Replace(strings.ToUpper(text))
	if err := checkPicture(text, rest); err != nil {
		return nil, err
	}
	take := func(chars string, most int) (taken string) {
		size := min(len(rest)-len(strings.TrimLeft(rest, chars)), most)
		taken, rest = rest[:size], rest[size:]
		return taken
	}
	p := &Picture{text: text, before: take("SM", 1) + take("$", 1)}
	if whole := take("09,", len(rest)); whole != "" {
		p.groups = strings.Split(whole, ",")
	}
	p.point = take(".", 1) != ""
	p.places = len(take("09", len(rest)))
	if p.after = take("SM>", 1); p.after == ">" {
		p.before = "<" + p.before
	}
	if rest != "" {
		return nil, errPicture("UNEXPECTED_TOKEN", text, "has a character that is unknown or out of place")
	}
	return p, nil
}

func errPicture(subclass sqlerr.Class, text, problem string) error {
	return sqlerr.New("INVALID_FORMAT."+subclass, "the number format '%.200s' %s", text, problem)
}

func checkPicture(text, plain string) error {
	dollar := strings.IndexByte(plain, '$')
	whole, fraction, _ := strings.Cut(plain, ".")
	switch {
	case plain == "":
		return errPicture("EMPTY", text, "is empty")
	case !strings.ContainsAny(plain, "09,"):
		return errPicture("WRONG_NUM_DIGIT", text, "has no digit")
	case dollar > strings.IndexAny(plain, "09,"):
		return errPicture("CUR_MUST_BEFORE_DIGIT", text, "has $ after a digit")
	case dollar > len(whole):
		return errPicture("CUR_MUST_BEFORE_DEC", text, "has $ after the decimal point")
	case strings.Count(whole, ",") != strings.Count(whole, "0,")+strings.Count(whole, "9,"),
		strings.Count(whole, ",") != strings.Count(whole, ",0")+strings.Count(whole, ",9"):
		return errPicture("CONT_THOUSANDS_SEPS", text, "has a separator that is not between digits")
	case strings.Contains(fraction, ","):
		return errPicture("THOUSANDS_SEPS_MUST_BEFORE_DEC", text, "has a separator after the decimal point")
	}
	for _, once := range ".SM$>" {
		if strings.Count(plain, string(once)) > 1 {
			return errPicture("WRONG_NUM_TOKEN", text, "has more than one of a point, S, MI, $ or PR")
		}
	}
	return nil
}

func (p *Picture) wholeDigits() (count int) {
	for _, group := range p.groups {
		count += len(group)
	}
	return count
}

// Type returns the decimal type that holds whatever to_number reads with p.
func (p *Picture) Type() (*types.Type, error) {
	precision := p.wholeDigits() + p.places
	if precision > types.MaxPrecision {
		return nil, sqlerr.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
			"the number format has %d digits, and a decimal at most %d", precision, types.MaxPrecision)
	}
	return types.Decimal(precision, p.places), nil
}
