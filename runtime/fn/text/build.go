package text

import (
	"cmp"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// longOperand is the length from which a function that passes over an operand for each character of another looks out for
// cancellation.
const longOperand = 32

// Concat joins its arguments. It is also written with the || operator.
//
//sql:func concat(parts ...string) string
//sql:func concat(parts ...binary) binary
func Concat(cx *fn.Context, parts ...string) (string, error) {
	var size int64
	for _, part := range parts {
		size += int64(len(part))
	}
	if err := cx.Admit(value.Clamp(size)); err != nil {
		return "", err
	}
	buf := cx.Make(int(size))
	at := 0
	for _, part := range parts {
		at += put(buf[at:], part)
	}
	return value.View(buf), nil
}

// put is copy for a buffer that has room. It spares a separator the call.
func put(buf []byte, s string) int {
	if len(s) == 1 {
		buf[0] = s[0]
		return 1
	}
	return copy(buf, s)
}

// joiner puts a separator between strings.
type joiner struct {
	cx      *fn.Context
	buf     []byte
	sep     string
	started bool
	err     error
}

func (j *joiner) add(part string) {
	if j.err = cmp.Or(j.err, j.cx.Admit(len(j.buf)+len(j.sep)+len(part))); j.err != nil {
		return
	}
	if j.started {
		j.buf = append(j.buf, j.sep...)
	}
	j.buf, j.started = append(j.buf, part...), true
}

func (j *joiner) keep() (string, error) {
	if j.err != nil {
		return "", j.err
	}
	return j.cx.Keep(j.buf), nil
}

// ConcatWS joins strings with sep between them, and skips NULLs.
//
//sql:func $concat_ws(sep string, parts ...string) string
func ConcatWS(cx *fn.Context, sep string, parts ...value.Opt[string]) (string, error) {
	size := -int64(len(sep))
	for _, part := range parts {
		if !part.Null {
			size += int64(len(sep)) + int64(len(part.V))
		}
	}
	if size <= 0 {
		return "", nil
	}
	if err := cx.Admit(value.Clamp(size)); err != nil {
		return "", err
	}
	buf := cx.Make(int(size))
	at, started := 0, false
	for _, part := range parts {
		if part.Null {
			continue
		}
		if started {
			at += put(buf[at:], sep)
		}
		at += put(buf[at:], part.V)
		started = true
	}
	return value.View(buf), nil
}

// ConcatArraysWS is concat_ws of the elements of arrays.
//
//sql:func $concat_ws_arrays(sep string, arrays ...array<string>) string
func ConcatArraysWS(cx *fn.Context, sep string, arrays ...value.Opt[value.List]) (string, error) {
	joined := joiner{cx: cx, buf: cx.Buffer(), sep: sep}
	for _, array := range arrays {
		if array.Null {
			continue
		}
		for _, part := range array.V.All() {
			if !part.Null {
				joined.add(string(part.V))
			}
		}
	}
	return joined.keep()
}

// EltIndex returns n, if it is the position of one of count inputs.
//
//sql:func $elt_index(n int, count int) int
func EltIndex(n, count int32) (int32, error) {
	if n < 1 || n > count {
		return 0, sqlerr.New("INVALID_ARRAY_INDEX", "elt was asked for input %d of %d", n, count)
	}
	return n, nil
}

// fill writes unit into buf again and again.
func fill(buf []byte, unit string) {
	const few = 32
	if len(unit) == 1 && len(buf) <= few {
		for i := range buf {
			buf[i] = unit[0]
		}
		return
	}
	for filled := copy(buf, unit); filled < len(buf); {
		filled += copy(buf[filled:], buf[:filled])
	}
}

// Repeat returns str repeated n times.
//
//sql:func repeat(str string, n int) string
func Repeat(cx *fn.Context, str string, n int32) (string, error) {
	size := value.Clamp(int64(len(str)) * int64(max(n, 0)))
	if err := cx.Admit(size); err != nil {
		return "", err
	}
	buf := cx.Make(size)
	fill(buf, str)
	return value.View(buf), nil
}

// Space returns n spaces.
//
//sql:func space(n int) string
func Space(cx *fn.Context, n int32) (string, error) { return Repeat(cx, " ", n) }

// padding is a string, perhaps cut short, and the number of bytes of pad that go beside it.
type padding struct {
	str, pad string
	size     int
}

func padChars(str string, length int32, pad string) padding {
	size, chars := advance(str, int(length))
	missing := max(int(length), 0) - chars
	if missing <= 0 || pad == "" {
		return padding{str: str[:size]}
	}
	if len(pad) == 1 {
		return padding{str, pad, missing}
	}
	padLength := countChars(pad)
	repeated := int64(missing/padLength) * int64(len(pad))
	return padding{str, pad, value.Clamp(repeated + int64(Offset(pad, missing%padLength)))}
}

func padBytes(str string, length int32, pad string) padding {
	if int(length) <= len(str) || pad == "" {
		return padding{str: BinaryLeft(str, length)}
	}
	return padding{str, pad, int(length) - len(str)}
}

func (p padding) before(cx *fn.Context) (string, error) { return p.between(cx, "", p.str) }

func (p padding) after(cx *fn.Context) (string, error) { return p.between(cx, p.str, "") }

func (p padding) between(cx *fn.Context, left, right string) (string, error) {
	if p.size == 0 {
		return p.str, nil
	}
	if err := cx.Admit(value.Clamp(int64(p.size) + int64(len(p.str)))); err != nil {
		return "", err
	}
	buf := cx.Make(len(left) + p.size + len(right))
	copy(buf, left)
	fill(buf[len(left):len(left)+p.size], p.pad)
	copy(buf[len(left)+p.size:], right)
	return value.View(buf), nil
}

// LPad returns str filled on the left with pad, or cut short, to len characters.
//
//sql:func lpad(str string, len int, pad string = ' ') string
func LPad(cx *fn.Context, str string, length int32, pad string) (string, error) {
	return padChars(str, length, pad).before(cx)
}

// RPad returns str filled on the right with pad, or cut short, to len characters.
//
//sql:func rpad(str string, len int, pad string = ' ') string
func RPad(cx *fn.Context, str string, length int32, pad string) (string, error) {
	return padChars(str, length, pad).after(cx)
}

// BinaryLPad returns str filled on the left with pad, or cut short, to len bytes.
//
//sql:func lpad(str binary, len int, pad binary = '\0') binary
func BinaryLPad(cx *fn.Context, str string, length int32, pad string) (string, error) {
	return padBytes(str, length, pad).before(cx)
}

// BinaryRPad returns str filled on the right with pad, or cut short, to len bytes.
//
//sql:func rpad(str binary, len int, pad binary = '\0') binary
func BinaryRPad(cx *fn.Context, str string, length int32, pad string) (string, error) {
	return padBytes(str, length, pad).after(cx)
}

// Quote returns str in single quotes, with a backslash before each single quote inside.
//
//sql:func quote(str string) string
func Quote(cx *fn.Context, str string) (string, error) {
	escaped, err := Replace(cx, str, `'`, `\'`)
	if err != nil {
		return "", err
	}
	return Concat(cx, `'`, escaped, `'`)
}
