package generate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// problems gathers errors, so that one run reports them all.
type problems struct{ errs []error }

func (p *problems) fail(err error) { p.errs = append(p.errs, err) }

func (p *problems) ok(err error) bool {
	if err != nil {
		p.fail(err)
	}
	return err == nil
}

// inputs is what the SQL files of a package hold.
type inputs struct {
	problems
	dir           string
	scripts       []*sqlerr.Source
	schema, named []statement
	// settings are those for the whole package.
	settings []setting
}

// readInputs names each file as seen from dir, so that the output is the same wherever the module lies.
func readInputs(dir string, paths []string) *inputs {
	in := &inputs{dir: dir}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		for _, file := range in.sqlFiles(path) {
			name, err := filepath.Rel(dir, file)
			if err != nil {
				name = filepath.Base(file)
			}
			in.read(file, filepath.ToSlash(name))
		}
	}
	return in
}

func (in *inputs) read(file, name string) {
	if slices.ContainsFunc(in.scripts, func(s *sqlerr.Source) bool { return s.Name == name }) {
		return
	}
	content, err := os.ReadFile(file)
	if err != nil {
		in.fail(sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot read %s", name))
		return
	}
	if script, err := parser.Decode(name, content); in.ok(err) {
		in.add(script)
	}
}

// sqlFiles returns the file at path, or the SQL files directly in that folder apart from hidden ones.
func (in *inputs) sqlFiles(path string) (files []string) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".sql") && name[0] != '.' {
			files = append(files, filepath.Join(path, name))
		}
	}
	if err != nil {
		in.fail(sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot list the SQL files"))
	} else if len(files) == 0 {
		in.fail(sqlerr.New("PATH_NOT_FOUND", "%s holds no .sql file", path).Suggest("name the files or their folder after generate"))
	}
	return files
}
