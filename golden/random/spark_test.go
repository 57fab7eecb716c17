//go:build slow

package random

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestSparkAgrees(t *testing.T) {
	spark := startSpark(t)
	eachQuery(t, queriesPerWorld, nil, func(w *world, q query) answer {
		ours := optimized.run(w, q)
		if ours.outcome == tooHeavy {
			return ours
		}
		theirs := spark.run(w, q)
		if found := differenceFromSpark(q, theirs, ours); found != "" {
			w.report("against Spark", found, q, query.String, func() string {
				if got := optimized.run(w, q); got.outcome == ours.outcome {
					return differenceFromSpark(q, spark.run(w, q), got)
				}
				return ""
			})
		}
		return theirs
	})
}

// differenceFromSpark lets either fail where a row can, since each optimizer decides for itself which rows are computed.
func differenceFromSpark(q query, theirs, ours answer) string {
	allowed := baseMayFail
	if q.mayFail {
		allowed = eitherMayFail
	}
	return difference(theirs, ours, q.isOrdered(), allowed)
}

// spark is a running testdata/spark.py, which describes the exchange.
type spark struct {
	requests *json.Encoder
	replies  *json.Decoder
	views    map[string]sparkRequest // the request that made each
	stop     func() error
}

type sparkRequest struct {
	Zone        string `json:"zone"`
	ANSI        string `json:"ansi"`
	SQL         string `json:"sql"`
	Name        string `json:"name"`
	Declaration string `json:"declaration"`
}

func startSpark(t *testing.T) *spark {
	if os.Getenv("SQLC_GO_TEST_SPARK") == "" && os.Getenv("CI") == "" {
		t.Skip("SQLC_GO_TEST_SPARK does not name a Python with pyspark; .ci/services.sh installs one")
	}
	s := &spark{}
	s.start(t)
	t.Cleanup(func() {
		if err := s.stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func (s *spark) start(t *testing.T) {
	command := exec.Command(os.Getenv("SQLC_GO_TEST_SPARK"), "testdata/spark.py")
	command.Stderr = os.Stderr
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		t.Fatal("starting the Python that SQLC_GO_TEST_SPARK names: ", err)
	}
	*s = spark{json.NewEncoder(in), json.NewDecoder(out), map[string]sparkRequest{}, func() error { return errors.Join(in.Close(), command.Wait()) }}
}

func (s *spark) run(w *world, q query) answer {
	for _, t := range w.tables {
		view := sparkRequest{Zone: w.zone.String(), ANSI: "true", SQL: t.definition(), Name: t.name}
		if t.hasLengths() {
			view.Declaration = t.declaration()
		}
		if s.views[t.name] != view && strings.Contains(q.String(), t.name+" r") {
			if made := s.ask(w.t, view); made.err != nil {
				w.t.Fatalf("%s: %v", view.SQL, made.err)
			}
			s.views[t.name] = view
		}
	}
	return s.ask(w.t, sparkRequest{Zone: w.zone.String(), ANSI: w.ansiEnabled(), SQL: q.String()})
}

func (s *spark) ask(t *testing.T, request sparkRequest) answer {
	var reply struct {
		Schema, Error string
		Rows          []string
		Refused       bool
	}
	if err := errors.Join(s.requests.Encode(request), s.replies.Decode(&reply)); err != nil {
		// A rare query crashes the JVM, which should not end a long search.
		err = errors.Join(err, s.stop())
		t.Logf("Spark has stopped on %s: %v", request.SQL, err)
		s.start(t)
		return answer{outcome: failed, err: err}
	}
	switch {
	case reply.Refused:
		return answer{outcome: refused, err: errors.New(reply.Error)}
	case reply.Error != "":
		return answer{outcome: failed, err: errors.New(reply.Error)}
	}
	return answer{outcome: answered, schema: reply.Schema, rows: reply.Rows}
}
