package variant

import (
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Path leads to a part of a variant. It remembers where it last found each field, so one worker may use it at a time.
type Path []Step

// Step is a field of an object, or an element of an array.
type Step struct {
	Name  string
	Index int // of an element, or -1 for a field

	place int // at which the last object had the field
}

// IsField reports whether the step leads into an object.
func (s *Step) IsField() bool { return s.Index < 0 }

// ParsePath reads $ and then steps, each of which is .name, ['name'], ["name"] or [0].
func ParsePath(text string) (Path, error) {
	var path Path
	rest, ok := strings.CutPrefix(text, "$")
	for ok && rest != "" {
		var step Step
		step, rest, ok = cutStep(rest)
		path = append(path, step)
	}
	if !ok {
		return nil, sqlerr.New("INVALID_VARIANT_GET_PATH", "%.100q is not a path into a VARIANT", text).
			Suggest("write $ and then steps, such as $.name, $['a name'] or $[0]")
	}
	return path, nil
}

func cutStep(text string) (step Step, rest string, ok bool) {
	step.Index = -1
	switch {
	case text[0] == '.':
		end := 1 + strings.IndexAny(text[1:]+".", ".[")
		step.Name = text[1:end]
		return step, text[end:], step.Name != ""
	case strings.HasPrefix(text, "['"), strings.HasPrefix(text, `["`):
		step.Name, rest, _ = strings.Cut(text[2:], text[1:2])
		rest, ok = strings.CutPrefix(rest, "]")
		return step, rest, ok
	case text[0] == '[':
		digits, rest, isClosed := strings.Cut(text[1:], "]")
		index, err := strconv.ParseUint(digits, 10, 31)
		return Step{Index: int(index)}, rest, isClosed && err == nil
	default:
		return step, "", false
	}
}

// Follow returns the part of a variant that the path leads to, and whether there is one.
// It copies nothing, and looks at no other part. The variant is given as to [At].
func (p Path) Follow(metadata Metadata, data string) (_ Value, found bool, err error) {
	var members Members
	members.whole.metadata = metadata
	for i := 0; i < len(p) && data != ""; i++ {
		step, wanted := &p[i], byte(basicArray)
		if step.IsField() {
			wanted = basicObject
		}
		if data[0]&basicMask != wanted {
			return Value{}, false, nil
		}
		members.whole.data = data
		members.read(data)
		if members.values == 0 {
			return Value{}, false, ErrDamaged
		}
		place := step.Index
		if step.IsField() {
			place, err = members.Find(step.Name, step.place)
		}
		if place < 0 || place >= members.count {
			return Value{}, false, err
		}
		step.place = place
		data = members.from(place)
	}
	part := At(metadata, data)
	if part.data == "" {
		return part, false, ErrDamaged
	}
	return part, true, nil
}

// Extract is [Path.Follow] that returns the part as a SQL value, or NULL if there is none. It resets b.
func (b *Builder) Extract(arena *value.Arena, path Path, metadata Metadata, data string) (value.Cell, error) {
	part, found, err := path.Follow(metadata, data)
	if !found {
		return value.Null, err
	}
	packed, err := b.Detach(arena, part)
	return value.Some(packed), err
}

// ExtractFrom is [Builder.Extract] for a SQL value.
func (b *Builder) ExtractFrom(arena *value.Arena, path Path, whole value.Packed) (value.Cell, error) {
	metadata, data := Split(string(whole))
	return b.Extract(arena, path, metadata, data)
}
