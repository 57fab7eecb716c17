package random

import (
	"errors"
	"flag"
	"iter"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var sparkCommand = flag.String("spark", "", "the command that asks Spark, such as: python testdata/spark.py")

func TestSparkAgrees(t *testing.T) {
	if *sparkCommand == "" {
		t.Skip("-spark names no command")
	}
	eachWorld(t, 5000, func(w *world) iter.Seq[answer] {
		return func(yield func(answer) bool) {
			ours := map[*node]answer{}
			light := slices.DeleteFunc(w.queries, func(q query) bool {
				ours[q.node] = optimized.run(w, q)
				return ours[q.node].outcome == tooHeavy
			})
			for i, theirs := range w.askSpark(light...) {
				q := light[i]
				if found := differenceFromSpark(q, theirs, ours[q.node]); found != "" {
					w.report("against Spark", found, q, query.String, func() string {
						if got := optimized.run(w, q); got.outcome == ours[q.node].outcome {
							return differenceFromSpark(q, w.askSpark(q)[0], got)
						}
						return ""
					})
				}
				if !yield(theirs) {
					return
				}
			}
		}
	})
}

// differenceFromSpark lets either fail on a row, since each optimizer decides for itself which rows are computed.
func differenceFromSpark(q query, theirs, ours answer) string {
	return difference(theirs, ours, q.order.String() != "", eitherMayFail)
}

// askSpark runs the queries in one session. testdata/spark.py describes the exchange.
func (w *world) askSpark(queries ...query) (answers []answer) {
	var statements []string
	for _, q := range queries {
		statements = append(statements, q.String())
	}
	setup := w.script(strings.Join(statements, " "))
	words := strings.Fields(*sparkCommand)
	command := exec.CommandContext(w.t.Context(), words[0], words[1:]...)
	command.Stdin = strings.NewReader(strings.Join(append(setup, statements...), ";\n"))
	printed, err := command.Output()
	replies := strings.Split("\n"+strings.TrimSuffix(string(printed), "\n"), "\n> ")[1:]
	if err != nil || len(replies) != len(setup)+len(queries) {
		w.t.Fatalf("Spark gave %d replies to %d statements: %v", len(replies), len(setup)+len(queries), err)
	}
	for _, reply := range replies[len(setup):] {
		if lines := strings.FieldsFunc(reply, func(r rune) bool { return r == '\n' })[1:]; strings.HasPrefix(lines[0], "ERROR") {
			answers = append(answers, answer{outcome: failed, err: errors.New(lines[0])})
		} else {
			answers = append(answers, answer{outcome: answered, schema: lines[0], rows: lines[1:]})
		}
	}
	return answers
}
