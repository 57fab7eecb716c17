package folder

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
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

func TestWhatOthersDoDuringAnExchangeIsKept(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("folders are exchanged only on Linux")
	}
	dir := sample(t, "")
	c, err := Begin(t.Context(), dir+"/t")
	if err != nil {
		t.Fatal(err)
	}
	c.exchange = func(a, b string) error {
		if b == c.path {
			err = errors.Join(os.Rename(b+"/kept", b+"/renamed"), os.Mkdir(b+"/r", 0o777), os.WriteFile(b+"/r/arrived", nil, 0o666))
		}
		return errors.Join(err, exchange(a, b))
	}
	f, err := c.Create("q/new")
	if err := errors.Join(err, f.Close(), c.Commit([]string{"p/old"})); err != nil {
		t.Fatal(err)
	}
	c.Close()
	expectEntries(t, dir, "outside t t/q t/q/new t/r t/r/arrived t/renamed")
}

// caseless is a file system like those of macOS and Windows. Its names are in lower case.
type caseless struct{ files fstest.MapFS }

func (c caseless) Open(name string) (fs.File, error) { return c.files.Open(strings.ToLower(name)) }

func TestPartitionsThatDifferOnlyInCaseAreNotMerged(t *testing.T) {
	files := fstest.MapFS{"k=a/x": {}}
	if exists, err := hasFolder(caseless{files}, "k=a"); !exists || err != nil {
		t.Errorf("got %t, %v", exists, err)
	}
	if _, err := hasFolder(caseless{files}, "k=A"); err == nil || !strings.Contains(err.Error(), "only in case") {
		t.Errorf("got %v", err)
	}
	if exists, err := hasFolder(files, "k=A"); exists || err != nil {
		t.Errorf("where case counts, got %t, %v", exists, err)
	}
}

func TestADraftClearsOnlyThoseOfDeadProcesses(t *testing.T) {
	dir := t.TempDir()
	dead := dir + "/" + draftPrefix + "DEAD"
	alive, err := NewDraft(dir + "/slow")
	if err := errors.Join(err, os.WriteFile(dead, nil, 0o666), os.WriteFile(dead+draftLockSuffix, nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	next, err := NewDraft(dir + "/next")
	if err := errors.Join(err, next.Commit(), alive.Commit()); err != nil {
		t.Fatal(err)
	}
	next.Discard()
	alive.Discard()
	expectEntries(t, dir, "next slow")
}

func TestRemovingALinkLeavesItsTarget(t *testing.T) {
	dir := sample(t, "")
	if err := errors.Join(os.Symlink("t", dir+"/link"), Remove(t.Context(), dir+"/link")); err != nil {
		t.Fatal(err)
	}
	expectEntries(t, dir, "outside t t/kept t/p t/p/old")
}
