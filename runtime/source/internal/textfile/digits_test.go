package textfile

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

// randomNumber is often a DOUBLE's own digits, or those with the last changed.
func randomNumber(random *rand.Rand) string {
	text := []byte(strconv.FormatFloat(random.Float64()*math.Pow10(random.IntN(20)-3), 'f', -1, 64))
	switch random.IntN(6) {
	case 0:
		text[len(text)-1] = byte('0' + random.IntN(10))
	case 1:
		text = append(text, byte('0'+random.IntN(10)))
	case 2:
		text = strconv.AppendUint(nil, random.Uint64()>>random.IntN(64), 10)
	case 3:
		text[random.IntN(len(text))] = "./:-e\xb0"[random.IntN(6)]
	}
	return strings.Repeat("-", random.IntN(2)) + string(text)
}

func TestPlainNumbersAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var read, shortest int
	for range 300_000 {
		text := randomNumber(random)
		if got, want := SkipDigits(text, 0), len(text)-len(strings.TrimLeft(text, "0123456789")); got != want {
			t.Fatalf("%q starts with %d digits, not %d", text, want, got)
		}
		n, ok := readPlain(text)
		if !ok {
			continue
		}
		read++
		want, err := strconv.ParseFloat(text, 64)
		if err != nil || n.magnitude() != math.Abs(want) || n.negative != math.Signbit(want) {
			t.Fatalf("%q was read as %+v, which is %v; want %v, %v", text, n, n.magnitude(), want, err)
		}
		if n.isShortest() {
			shortest++
			if !printsAs(want, strings.TrimPrefix(text, "-")) {
				t.Fatalf("%q does not print as itself", text)
			}
		}
	}
	if read < 150_000 || shortest < 50_000 {
		t.Errorf("only %d were read, and %d found shortest", read, shortest)
	}
}

func TestCoversPassesOnlyWhatAddLearnsNothingFrom(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	covered := 0
	for range 20_000 {
		var seen Numbers
		for range 8 {
			text := randomNumber(random)
			before := seen
			isNumber := seen.Add(text)
			if !before.Covers(text, true) {
				continue
			}
			covered++
			if !isNumber || seen != before {
				t.Fatalf("%+v covers %q, which makes it %+v", before, text, seen)
			}
		}
	}
	if covered < 10_000 {
		t.Errorf("only %d were covered", covered)
	}
}

func TestPlainTimestampsAgreeWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 100_000 {
		const layout = "2006-01-02 15:04:05.999999"
		text := []byte(time.UnixMicro(random.Int64N(1<<52) &^ (1<<random.IntN(8) - 1)).UTC().Format(layout))
		text[random.IntN(len(text))] = "0123456789:-/"[random.IntN(13)]
		_, err := time.Parse(layout, string(text))
		if got := IsPlainTimestamp(string(text)); got != (err == nil) {
			t.Fatalf("%s: got %v, and package time says %v", text, got, err)
		}
	}
}
