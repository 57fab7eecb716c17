package answer

import "testing"

func TestCellsAgree(t *testing.T) {
	for _, c := range []struct {
		a, b Cell
		want bool
	}{
		{Cell{Exact, "1.50"}, Cell{Exact, "1.5"}, true},
		{Cell{Exact, "1.50"}, Cell{Exact, "1.51"}, false},
		{Cell{Exact, "0.333333"}, Float(1.0 / 3), true},
		{Cell{Exact, "0.333330"}, Float(1.0 / 3), false},
		{Cell{Exact, "3"}, Float(3.4), false},
		{Float(0.30000000000000004), Float(0.3), true},
		{Float(0.3001), Float(0.3), false},
		{Cell{}, Float(0), false},
		{Cell{}, Text("NULL"), false},
		{Text("1"), Cell{Exact, "1"}, false},
	} {
		if c.a.Agrees(c.b) != c.want || c.b.Agrees(c.a) != c.want {
			t.Errorf("%v and %v: want %v", c.a, c.b, c.want)
		}
	}
}

func TestOnlyTiesMayMove(t *testing.T) {
	rows := func(letters string) (rows []Row) {
		for _, letter := range letters {
			rows = append(rows, Row{Text(string(letter))})
		}
		return rows
	}
	runs := Ties(rows("abcdef"), rows("acbfed"))
	for got, want := range map[string]bool{"abcdef": true, "acbe": true, "bac": false, "abd": false, "abb": false, "abcdefa": false} {
		if err := CheckOrder(rows(got), runs); (err == nil) != want {
			t.Errorf("%s: got %v", got, err)
		}
	}
}
