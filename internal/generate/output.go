package generate

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/generate/typed"
	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Output is the generated files of a package, which have yet to be written.
type Output struct {
	dir string
	// files are what the sources give, and old what an earlier run left, by name.
	files, old map[string][]byte
	// others are named like outputs but lack our header, and so are the user's.
	others []string

	// models is the package whose structs the files use, if there is one.
	models *godecl.Generated
	// structNames has the name of the struct that the files declare for a table, by the table's.
	structNames map[string]string
}

func (o *Output) generated() *godecl.Generated {
	return &godecl.Generated{Dir: o.dir, Files: o.files, Old: slices.Collect(maps.Keys(o.old))}
}

// readOld sorts the files that are named like outputs into ours and the user's.
func (o *Output) readOld() error {
	entries, err := os.ReadDir(o.dir)
	if err != nil {
		return sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot list the package's files")
	}
	o.old = map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if !isOutputName(name) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(o.dir, name))
		switch {
		case err != nil:
			return sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot read the old output")
		case hasHeader(content) || len(bytes.TrimSpace(content)) == 0:
			o.old[name] = content
		default:
			o.others = append(o.others, name)
		}
	}
	return o.refuseToReplace(APIFile)
}

// hasHeader allows for a licence before the header, but not for code, which may only be quoting it.
func hasHeader(content []byte) bool {
	const byteOrderMark = "\uFEFF"
	for line := range strings.Lines(strings.TrimPrefix(string(content), byteOrderMark)) {
		if strings.TrimSpace(line) == "// "+golang.Header {
			return true
		}
		if strings.HasPrefix(line, "package ") {
			break
		}
	}
	return false
}

// refuseToReplace ignores case, as some file systems and the go command do.
func (o *Output) refuseToReplace(names ...string) error {
	for _, theirs := range o.others {
		if slices.Contains(names, strings.ToLower(theirs)) {
			return sqlerr.New("PATH_ALREADY_EXISTS", "%s was not made by sqlc-go, so it is left alone", theirs).
				Suggest("rename or delete it")
		}
	}
	return nil
}

// stale returns the old files that the sources no longer give. An empty one is not known to be ours.
func (o *Output) stale() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(o.old)) {
		if o.files[name] == nil && hasHeader(o.old[name]) {
			names = append(names, name)
		}
	}
	return names
}

// check refuses files that would replace the user's, or would not compile.
func (o *Output) check(ctx context.Context) error {
	if err := o.refuseToReplace(slices.Collect(maps.Keys(o.files))...); err != nil {
		return err
	}
	faults, err := godecl.Check(ctx, o.generated(), o.models)
	switch {
	case len(faults) == 0:
		return err
	case slices.ContainsFunc(faults, func(f godecl.Fault) bool { return strings.Contains(f.Message, typed.Guard) }):
		return sqlerr.New("UNSUPPORTED_FEATURE", "this module uses another version of sqlc-go than this command").
			Suggest("use go tool sqlc-go generate")
	}
	line := bytes.Split(o.files[faults[0].File], []byte("\n"))[faults[0].Line-1]
	return sqlerr.New(sqlerr.Internal, "the generated Go would not compile, which is a bug in sqlc-go: %s, in: %s",
		faults[0].Message, bytes.TrimSpace(line))
}

// emptied is what a stale file becomes while go generate has yet to read it, since that stops at a file that is gone.
// The next go generate does not list an ignored file, so the run that it starts can remove this.
const emptied = "// " + golang.Header + `

// Nothing is left in this file. Delete it, or the next go generate will.

//go:build ignore

package stale
`

// oldText returns an old file without the line ends that git may have given it.
func (o *Output) oldText(name string) []byte {
	return bytes.ReplaceAll(o.old[name], []byte("\r\n"), []byte("\n"))
}

func (o *Output) isEmptied(name string) bool { return string(o.oldText(name)) == emptied }

// awaitsGoGenerate reports whether this runs under a go generate that will still open a file. That lists the files first,
// and reads them in the order of their names.
func (o *Output) awaitsGoGenerate(name string) bool {
	current := os.Getenv("GOFILE")
	if current == "" || o.isEmptied(name) {
		return false
	}
	_, err := os.Stat(filepath.Join(o.dir, current))
	return name > current || err != nil // the directive may be in another package
}

// Diff returns how the package's code would change, or nothing.
func (o *Output) Diff() (all []byte) {
	compare := func(name, becomes string) {
		all = append(all, diff.Diff(name, o.oldText(name), name+" ("+becomes+")", o.files[name])...)
	}
	for _, name := range slices.Sorted(maps.Keys(o.files)) {
		compare(name, "regenerated")
	}
	for _, name := range slices.DeleteFunc(o.stale(), o.isEmptied) {
		compare(name, "removed")
	}
	return all
}

// Write replaces the files that differ, and removes or empties those that are stale. It changes none until all are written
// in full, and whichever it has changed by the time that it fails, the next run can put right.
func (o *Output) Write() error {
	drafts := map[string]*output.File{}
	for _, name := range slices.Sorted(maps.Keys(o.files)) {
		if bytes.Equal(o.old[name], o.files[name]) {
			continue
		}
		draft, err := output.Create(filepath.Join(o.dir, name))
		if err != nil {
			return cannotWrite(err, name)
		}
		defer draft.Discard()
		if _, err := draft.Write(o.files[name]); err != nil {
			return cannotWrite(err, name)
		}
		drafts[name] = draft
	}
	// Removing comes first, since to some file systems a stale name in another case is that of a new file.
	for _, name := range o.stale() {
		if err := o.retire(name); err != nil {
			return sqlerr.Wrap(err, "TASK_WRITE_FAILED", "cannot remove %s, which is stale", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(drafts)) {
		if err := drafts[name].Commit(); err != nil {
			return cannotWrite(err, name)
		}
	}
	return nil
}

func (o *Output) retire(name string) error {
	path := filepath.Join(o.dir, name)
	if o.awaitsGoGenerate(name) {
		return os.WriteFile(path, []byte(emptied), 0o666)
	}
	return os.Remove(path)
}

func cannotWrite(err error, name string) error {
	return sqlerr.Wrap(err, "TASK_WRITE_FAILED", "cannot write %s", name)
}
