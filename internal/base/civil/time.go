package civil

// NanosPerMicro converts between a TIME, which counts nanoseconds since midnight, and the microseconds that all else counts.
const NanosPerMicro = 1000

// NanoDigits is how many digits a count of nanoseconds has after the point of its seconds.
const NanoDigits = 9

// IsTime reports whether that many nanoseconds after a midnight are still on its day.
func IsTime(nanos int64) bool { return nanos >= 0 && nanos < Day*NanosPerMicro }

// CutTime drops the digits of a TIME that come after the first few of its fraction of a second.
func CutTime(nanos int64, digits int) int64 {
	step := int64(1)
	for range NanoDigits - digits {
		step *= 10
	}
	return nanos - nanos%step
}
