package memory

import "testing"

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{
		"512MiB": 512 << 20, "512m": 512 << 20, "2GB": 2e9, "1.5 gib": 3 << 29, "4096": 4096, "7B": 7,
		"": 0, "MiB": 0, "-1G": 0, "0": 0, "1XB": 0, "1MM": 0, "NaN": 0, "1e30T": 0,
	} {
		if got, err := ParseSize(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("ParseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestLargeHoldersGiveWay(t *testing.T) {
	budget := NewBudget(6400)
	large, small := Account{Budget: budget}, Account{Budget: budget}
	if !large.Hold(3200) || !small.Hold(99) {
		t.Error("a holder within half of the limit, or a small one, was refused")
	}
	if small.Hold(100) || large.Hold(3200) {
		t.Error("a large holder was allowed beyond half of the limit")
	}
	large.Release()
	if !small.Hold(100) || budget.Used() != 100 {
		t.Errorf("after a release, %d bytes are held", budget.Used())
	}
}

func TestManySmallHoldersKeepToTheLimit(t *testing.T) {
	budget := NewBudget(128 << 20)
	for range 500 {
		if small := (Account{Budget: budget}); !small.Hold(1 << 20) {
			small.Release()
		}
	}
	if budget.Used() > budget.Limit() {
		t.Errorf("%s are held", FormatSize(budget.Used()))
	}
}
