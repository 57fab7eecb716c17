package json

import (
	"strings"

	jsonfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// label is the name of a member of objects as their text has it, with the colon.
type label struct {
	text  string
	shape *shape
	// next is the label that followed this one last time.
	next *label
}

// familiar is [jsonfmt.Skipper.Value] for a value from which a shape would learn nothing, as is so for most.
// It returns -1 for any other, and perhaps for such a one, and that must then be observed.
func (s *surveyor) familiar(text *jsonfmt.Skipper, known *shape, pos, depth int) int {
	switch first := text.At(pos); {
	case known.scalars.Type == types.String, first == 'n':
		return text.Value(pos, depth)
	case first == '[' && known.element != nil:
		return s.familiarArray(text, known.element, pos, depth)
	case first == '{' && known.fields != nil:
		return s.familiarObject(text, known, pos, depth)
	case (first == 't' || first == 'f') && known.scalars.Type == types.Boolean:
		return text.Value(pos, depth)
	case first == '-', first-'0' <= 9:
		end := known.numbers.SkipCovered(text.Text, pos, true)
		if hasExponent := text.At(end)|' ' == 'e'; !hasExponent && end-pos <= jsonfmt.PlainDigits {
			return end
		}
	}
	return -1
}

func (s *surveyor) familiarArray(text *jsonfmt.Skipper, element *shape, pos, depth int) int {
	pos, more := text.Enter(pos, depth)
	for more {
		pos, more = text.Next(s.familiar(text, element, pos, depth+1), ']')
	}
	return pos
}

func (s *surveyor) familiarObject(text *jsonfmt.Skipper, known *shape, pos, depth int) int {
	s.objects++
	object := s.objects
	expected := &known.firstLabel
	pos, more := text.Enter(pos, depth)
	for more {
		if *expected == nil || !strings.HasPrefix(text.Text[pos:], (*expected).text) {
			*expected = known.labelAt(text, pos)
		}
		found := *expected
		if found == nil || found.shape.last.object == object {
			return -1
		}
		*found.shape.last = sighting{object, found.shape.name}
		expected = &found.next
		pos, more = text.Next(s.familiar(text, found.shape, text.Blanks(pos+len(found.text)), depth+1), '}')
	}
	return pos
}

// labelAt returns the label at pos, if that is of a member which has been observed, and has no escapes or blanks around it.
func (s *shape) labelAt(text *jsonfmt.Skipper, pos int) *label {
	if text.At(pos) != '"' {
		return nil
	}
	end := text.Unescaped(pos + 1)
	if text.At(end) != '"' || text.At(end+1) != ':' {
		return nil
	}
	member := s.fields[text.Text[pos+1:end]]
	if member == nil || member.last == nil {
		return nil
	}
	if member.label == nil {
		member.label = &label{text: strings.Clone(text.Text[pos : end+len(`":`)]), shape: member}
	}
	return member.label
}
