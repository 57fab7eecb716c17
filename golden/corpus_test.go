//go:build slow

package golden

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/store"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// corpusDir holds cases whose answers were recorded on Spark. Its README describes them.
const corpusDir = "../../shared/corpus"

// corpusParts are the folders and files there that hold cases of SQL.
var corpusParts = []string{"field", "functions", "spark-sql", "spark-sql-more", "jobs.jsonl"}

// missesFile lists each case that does not pass as FILE:LINE, a tab, the verdict, a tab and the reason.
const missesFile = "testdata/corpus_misses.tsv"

// setupFailed is the verdict on a statement that prepares cases and is not one itself.
const setupFailed = "setup-failed"

type corpusCase struct {
	Setup, SQL, Schema string
	Rows               []string
	Ordered            bool
	Error              *string
}

// TestCorpus fails when a case that is not listed as a miss does not pass, interpreted or compiled.
func TestCorpus(t *testing.T) {
	listed, err := os.ReadFile(missesFile)
	if err != nil {
		t.Fatal(err)
	}
	known := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		if fields := strings.Split(line, "\t"); len(fields) == 3 {
			known[fields[0]] = fields[1]
		}
	}
	for _, m := range []mode{optimized, compiled} {
		t.Run(m.name, func(t *testing.T) {
			m.options.SparkLayout = true
			m.prepare(t, func(rehearsal mode) { runCorpus(t, rehearsal, func(string, string, string) {}) })
			passed, total := map[string]int{}, map[string]int{}
			runCorpus(t, m, func(place, verdict, detail string) {
				folder := place[:strings.IndexAny(place, "/:")]
				if verdict != setupFailed {
					total[folder]++
				}
				switch {
				case verdict == "pass" && known[place] != "" && m.name == optimized.name:
					t.Errorf("%s passes: take it out of %s", place, missesFile)
				case verdict == "pass":
					passed[folder]++
				case verdict != known[place]:
					t.Errorf("%s\t%s\t%.600s", place, verdict, sqlerr.Printable(detail))
				}
			})
			if len(total) == 0 {
				t.Fatal("found no case")
			}
			t.Logf("passed %v of %v", passed, total)
		})
	}
}

func runCorpus(t *testing.T, m mode, report func(place, verdict, detail string)) {
	err := fs.WalkDir(os.DirFS(corpusDir), ".", func(name string, _ fs.DirEntry, err error) error {
		folder, _, _ := strings.Cut(name, "/")
		if err != nil || !slices.Contains(corpusParts, folder) || filepath.Ext(name) != ".jsonl" || !strings.Contains(name, *only) {
			return err
		}
		content, err := os.ReadFile(filepath.Join(corpusDir, name))
		m.options.Store = store.Config{Warehouse: t.TempDir()}
		session, number := m.open(), 0
		for line := range bytes.Lines(content) {
			var c corpusCase
			if err := json.Unmarshal(line, &c); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			number++
			rows, schema, err := answer(t.Context(), session, c.Setup+c.SQL)
			if place := fmt.Sprint(name, ":", number); c.SQL != "" {
				report(place, c.verdict(rows, schema, err), fmt.Sprintf("%s gave %v %q, not %q", c.SQL, err, rows, c.Rows))
			} else if err != nil {
				report(place, setupFailed, err.Error())
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// answer returns a statement's rows as spark-sql prints them.
func answer(ctx context.Context, session *engine.Engine, sql string) (rows []string, schema []types.Field, _ error) {
	result, err := session.Run(ctx, parser.Whole(&sqlerr.Source{Name: "sql", Text: sql}), command.Params{})
	if result == nil {
		return nil, nil, err
	}
	var text strings.Builder
	writer := output.Named("spark")(&text, result.Schema(), result.Zone)
	if err := result.Each(ctx, writer.Write); err != nil {
		return nil, nil, err
	}
	err = writer.Finish()
	for line := range strings.Lines(string([]rune(text.String()))) {
		rows = append(rows, strings.TrimSuffix(line, "\n"))
	}
	return rows, result.Schema(), err
}

func (c corpusCase) verdict(rows []string, schema []types.Field, err error) string {
	switch {
	case c.Error != nil && err == nil:
		return "accepted"
	case c.Error != nil && *c.Error != "" && sqlerr.Class(*c.Error).Main() != sqlerr.From(err, sqlerr.Internal).Class.Main():
		return "other-error"
	case c.Error != nil:
		return "pass"
	case err != nil:
		return "refused"
	}
	if !c.Ordered {
		slices.Sort(rows)
		slices.Sort(c.Rows)
	}
	switch {
	case !slices.EqualFunc(rows, c.Rows, c.sameRow):
		return "wrong-rows"
	case !listing.MatchString(c.SQL) && !c.sameColumns(schema):
		return "wrong-columns"
	default:
		return "pass"
	}
}

var (
	floatText = regexp.MustCompile(`-?\d+\.\d+(?:E-?\d+)?`)
	plainName = regexp.MustCompile(`^\w+(:|$)`)
	// spark-sql prints only the names for these, though their schema has three columns.
	listing = regexp.MustCompile(`(?i)^SHOW (TABLES|VIEWS)\b`)
)

// sameRow lets floats differ in their last digits, since sums depend on the order of rows.
func (c corpusCase) sameRow(got, want string) bool {
	if got == want || !strings.Contains(c.Schema, "double") && !strings.Contains(c.Schema, "float") {
		return got == want
	}
	return slices.Equal(floatText.Split(got, -1), floatText.Split(want, -1)) &&
		slices.EqualFunc(floatText.FindAllString(got, -1), floatText.FindAllString(want, -1), func(a, b string) bool {
			x, _ := strconv.ParseFloat(a, 64)
			y, _ := strconv.ParseFloat(b, 64)
			return strings.Contains(a, "E") == strings.Contains(b, "E") && math.Abs(x-y) <= 1e-12*max(1, math.Abs(x), math.Abs(y))
		})
}

// sameColumns compares every type, and every name that Spark does not spell out from an expression.
func (c corpusCase) sameColumns(schema []types.Field) bool {
	rest := strings.TrimSuffix(strings.TrimPrefix(c.Schema, "struct<"), ">") + ","
	for _, field := range schema {
		name, after, found := strings.Cut(rest, ":"+field.Type.String()+",")
		if !found || strings.TrimSpace(name) != strings.TrimSpace(field.Name) && plainName.MatchString(name) {
			return false
		}
		rest = after
	}
	return rest == "" || len(schema) == 0 && rest == ","
}
