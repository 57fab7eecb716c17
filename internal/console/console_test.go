package console

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reeflective/readline"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func TestSplit(t *testing.T) {
	for entry, want := range map[string]string{
		"":                           "[] true",
		"-- a comment":               "[] true",
		"SELECT 1":                   "[] false",
		"SELECT ';":                  "[] false",
		"SELECT 1; /* open":          "[SELECT 1] false",
		";SELECT 1;; -- done":        "[SELECT 1] true",
		"BEGIN DROP TABLE t;":        "[] false",
		"BEGIN\nDROP TABLE t;\nEND;": "[BEGIN\nDROP TABLE t;\nEND] true",
		"SELECT t\n.a;":              "[SELECT t\n.a] true",
		".Rows 5;\nSELECT 1;\nEXIT":  "[[rows 5] SELECT 1 [exit]] true",
		". it's\nSELECT 1;":          "[[ it's] SELECT 1] true",
	} {
		pieces, complete := Split(entry)
		var got []string
		for _, piece := range pieces {
			got = append(got, piece.Text())
			if piece.Command != nil {
				got[len(got)-1] = fmt.Sprint(piece.Command)
			}
		}
		if got := fmt.Sprint(got, complete); got != want {
			t.Errorf("%q: got %q, want %q", entry, got, want)
		}
	}
}

func TestHighlightOnlyAddsColours(t *testing.T) {
	const text = "select 1, /* c */ `from`, 'é\n' -- d\nFROM t WHERE \"open"
	const want = "<1;34>select<0> <35>1<0>,<2> /* c */ <0>`from`, <32>'é\n'<0><2> -- d\n<0><1;34>FROM<0> t <1;34>WHERE<0> <32>\"open<0>"
	if got := regexp.MustCompile("\x1b\\[(.*?)m").ReplaceAllString(highlight(text), "<$1>"); got != want {
		t.Errorf("got %q", got)
	}
}

func sessionWith(t *testing.T, script string) (*engine.Engine, *backend.Result) {
	session := engine.New(engine.Options{Backend: backend.Interpret, Threads: 1})
	var last *backend.Result
	for text := range parser.Split(&sqlerr.Source{Text: script}) {
		var err error
		if last, err = session.Run(t.Context(), text, command.Params{}); err != nil {
			t.Fatal(err)
		}
	}
	return session, last
}

func TestComplete(t *testing.T) {
	session, _ := sessionWith(t, "CREATE TABLE zoo (zebra INT, `zz top` INT); CREATE DATABASE zdb; CREATE TABLE zdb.pen (zorro INT, `zo\x1b[2J` INT);"+
		"CREATE TEMP FUNCTION zap() RETURNS INT RETURN 1")
	c := completer{session, []string{"tables", "timing", "go"}}
	for text, want := range map[string]string{ // | is the cursor
		"SEL|":                                  "SELECT",
		"select 1 gro|":                         "group grouping grouping_id(",
		"SELECT ze|":                            "zebra zeroifnull(",
		"SELECT za|":                            "zap(",
		"SELECT zz|":                            "`zz top`",
		"SELECT `zz |":                          "`zz top`",
		"SELECT ZO| FROM zdb.pen":               "ZONE zorro",
		"SELECT | FROM zoo, zdb.pen":            "zebra zorro `zz top`",
		"TABLE zoo; SELECT | FROM zdb.pen":      "zorro",
		"SELECT p.| FROM zoo JOIN zdb.pen AS p": "zorro",
		"SELECT pen.| FROM zdb.pen":             "zorro",
		"SELECT * FROM z|":                      "zdb. zoo",
		"SELECT * FROM zoo a, z|":               "zdb. zoo",
		"SELECT * FROM zdb.|":                   "pen",
		"USE z|":                                "zdb",
		".t|":                                   "tables timing",
		"SELECT 'ze|":                           "",
		"SELECT 1 -- ze|":                       "",
		"SELECT nothing.|":                      "",
	} {
		_, choices := c.complete(t.Context(), strings.Replace(text, "|", "", 1), strings.Index(text, "|"))
		if got := strings.Join(choices, " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestTheBarFollowsARun(t *testing.T) {
	_, result := sessionWith(t, "SELECT id FROM range(4 * 65536)")
	meter := &exec.Meter{}
	var bars []string
	look := func([]*vector.Vector, []vector.Row) error {
		bars = slices.Compact(append(bars, bar(meter.Read(), time.Second)))
		return nil
	}
	if err := result.Each(exec.WithMeter(t.Context(), meter), look); err != nil {
		t.Fatal(err)
	}
	if len(bars) != 4 || bars[2] != "1.0 s  stage 1 of 1  50% [===============               ]" {
		t.Errorf("got %q", bars)
	}
}

func TestSecretsAreRecognised(t *testing.T) {
	for entry, want := range map[string]bool{
		"CREATE TABLE t USING jdbc OPTIONS (PASSWORD 'x');":               true,
		"CREATE TABLE t USING jdbc OPTIONS (url 'postgresql://u:x@h/d');": true,
		"SELECT * FROM csv.`s3://id:x@bucket/a`;":                         true,
		"SELECT * FROM csv.`https://h/a?X-Amz-Signature=x`;":              true,
		"CREATE TABLE t USING csv OPTIONS ('fs.s3a.access.key' 'x');":     true,
		"SELECT aes_decrypt(a, 'x') FROM t;":                              true,
		"SELECT 1; /* c */ set p = x;":                                    true,
		"DECLARE p STRING DEFAULT 'x';":                                   true,
		"BEGIN DECLARE p = 'x'; SELECT p; END;":                           true,
		"EXECUTE IMMEDIATE 'SELECT ?' USING 'x';":                         true,
		"BEGIN SELECT a FROM t WHERE b = 1; END;":                         false,
		"SET spark.sql.session.timeZone = UTC;":                           false,
		"SELECT key FROM t WHERE a = 'https://h/a';":                      false,
	} {
		if got := mayHoldSecret(entry); got != want {
			t.Errorf("%s: got %t", entry, got)
		}
	}
}

func historyOf(t *testing.T, content string) history {
	path := filepath.Join(t.TempDir(), "history")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return history(path)
}

func TestHistoryIsMadePrivateAndCutBack(t *testing.T) {
	h, loaded := historyOf(t, strings.Repeat("\"old\"\n", 2*remembered)), readline.NewInMemoryHistory()
	if err := errors.Join(h.add("SELECT\n\t'é';"), h.load(loaded)); err != nil {
		t.Fatal(err)
	}
	if last, _ := loaded.GetLine(remembered - 1); loaded.Len() != remembered || last != "SELECT\n\t'é';" {
		t.Errorf("got %d entries, the last %q", loaded.Len(), last)
	}
	if content, _ := os.ReadFile(string(h)); strings.Count(string(content), "\n") != remembered {
		t.Errorf("the file has %d bytes", len(content))
	}
	if info, err := os.Stat(string(h)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestHistoryLeavesOtherFilesAlone(t *testing.T) {
	script := strings.Repeat("SELECT 1;\n", 2*remembered)
	h := historyOf(t, script)
	if h.load(readline.NewInMemoryHistory()) == nil || h.add("SELECT 2;") == nil {
		t.Error("a script was taken for history")
	}
	if content, _ := os.ReadFile(string(h)); string(content) != script {
		t.Error("the script was changed")
	}
}
