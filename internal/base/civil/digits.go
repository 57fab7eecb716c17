package civil

// TwoDigits returns the digits of a number below 100.
func TwoDigits(n uint32) (tens, ones byte) {
	high := n * 103 >> 10
	return byte('0' + high), byte('0' + n - 10*high)
}

// AppendPadded appends n with zeros before it, to fill width digits, which is at most 20.
func AppendPadded(buf []byte, n uint64, width int) []byte {
	if n < 100 && width <= 2 {
		tens, ones := TwoDigits(uint32(n))
		if n < 10 && width < 2 {
			return append(buf, ones)
		}
		return append(buf, tens, ones)
	}
	var digits [20]byte
	first := len(digits)
	for ; n > 0 || len(digits)-first < width; n /= 10 {
		first--
		digits[first] = byte('0' + n%10)
	}
	return append(buf, digits[first:]...)
}

// AppendFraction appends a point and the digits of micros, a part of a second, without trailing zeros; or nothing for 0.
func AppendFraction(buf []byte, micros uint64) []byte {
	if micros == 0 {
		return buf
	}
	width := 6
	for ; micros%10 == 0; width-- {
		micros /= 10
	}
	return AppendPadded(append(buf, '.'), micros, width)
}

// FractionMicros reads the digits after a second's point, and drops those finer than a microsecond.
func FractionMicros(digits string) int64 {
	var micros int64
	for i := range 6 {
		micros *= 10
		if i < len(digits) {
			micros += int64(digits[i] - '0')
		}
	}
	return micros
}

// CutDigits splits text after its leading digits.
func CutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

// Magnitude returns the absolute value of n, which is right for the least int64 too.
func Magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}
