package json

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
)

func TestAGuessFailsOrGivesWhatFullInferenceDoes(t *testing.T) {
	families := [][]string{
		{"1", "-22", "null"}, {"9223372036854775808"}, {"1.5", "12"}, {"0.12345678901234567891"}, {"null"}, {"true"}, {`"word"`, `"a\nb"`}, {`""`},
		{"[]"}, {"[1]", "[]", "[2,null]"}, {"[1.5]"}, {`["a"]`}, {"{}"}, {`{"x":1}`, "{}"}, {`{"x":1.5}`}, {`{"X":1}`}, {`{"x":1,"x":2}`},
		{`{"x":1,"y":[{"z":true}]}`}, {`{"y":[{"z":true,"w":1}]}`}, {`[[[[[[1]]]]]]`}, {`[[[[[[1.5]]]]]]`}, {`{"\u0078":1}`},
		{`1,"late":2`}, {`1,"A":2`}, {`1,"a":2`},
	}
	defer func(size int64) { textfile.SplitSize = size }(textfile.SplitSize)
	textfile.SplitSize = 400
	const tables = 1500
	held := 0
	for seed := range uint64(tables) {
		random := rand.New(rand.NewPCG(seed, 1))
		var text strings.Builder
		for _, row := range WithMisfits(random, families, 3, 80) {
			fmt.Fprintf(&text, `{"a":%s,"b":%s,"c":%s}`+"\n", row[0], row[1], row[2])
		}
		if GuessHolds(t, random, TableFS(Files("t.json", text.String()), "t.json"), text.String()) {
			held++
		}
	}
	if held < tables/5 || held > tables*4/5 {
		t.Errorf("%d of %d guesses held", held, tables)
	}
}
