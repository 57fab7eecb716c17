package folder

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func sample(t *testing.T, record string) string {
	files := fstest.MapFS{"t/p/old": {}, "t/kept": {}, "outside": {}}
	if record != "" {
		files["t/"+RecordName] = &fstest.MapFile{Data: []byte(record)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func expectEntries(t *testing.T, dir, want string) {
	t.Helper()
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	if got := strings.Join(names[1:], " "); got != want || err != nil {
		t.Errorf("got %s, error %v, want %s", got, err, want)
	}
}

func TestBothWaysToCommit(t *testing.T) {
	for _, exchange := range []func(a, b string) error{exchange, func(_, _ string) error { return errors.ErrUnsupported }} {
		dir := sample(t, "")
		chmodErr := os.Chmod(dir+"/t", 0o750)
		before, statErr := os.Stat(dir + "/t")
		c, err := Begin(t.Context(), dir+"/t")
		if err := errors.Join(chmodErr, statErr, err); err != nil {
			t.Fatal(err)
		}
		c.exchange = exchange
		f, err := c.Create("q/new")
		if err := errors.Join(err, f.Close(), c.Commit([]string{"p/old"})); err != nil {
			t.Fatal(err)
		}
		c.Close()
		expectEntries(t, dir, "outside t t/kept t/q t/q/new")
		if after, err := os.Stat(dir + "/t"); err != nil || after.Mode() != before.Mode() {
			t.Errorf("the folder's mode has changed from %v (error %v)", before.Mode(), err)
		}
	}
}

func TestTheNextChangeCompletesARecord(t *testing.T) {
	dir := sample(t, `{"version":1,"hidden":["p/old","never/arrived"]}`)
	c, err := Begin(t.Context(), dir+"/t")
	if err != nil {
		t.Fatal(err)
	}
	c.Close()
	expectEntries(t, dir, "outside t t/kept")
}

func TestRecordsThatAreNotFollowed(t *testing.T) {
	for record, want := range map[string]string{
		`{"version":1,"hidden":["../outside"]}`: "outside its folder",
		`{"version":2,"hidden":["kept"]}`:       "format version 2",
	} {
		dir := sample(t, record)
		if _, err := Begin(t.Context(), dir+"/t"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		expectEntries(t, dir, "outside t t/"+RecordName+" t/kept t/p t/p/old")
	}
}
