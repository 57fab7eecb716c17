package generate

import (
	"context"

	"path"
	"path/filepath"

	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// sharedModels is the package that -- models: names. It is generated in memory, so its own files may be stale or missing.
type sharedModels struct {
	*godecl.Generated
	setting
	structNames map[string]string // by the name of the table
}

// takeModels adds the schema and the settings of the package of models, if one is named.
func (in *inputs) takeModels(ctx context.Context) (*sharedModels, []error) {
	s, err := only(modelsKey, in.settings)
	if err != nil {
		return nil, []error{err}
	}
	if s == nil {
		return nil, nil
	}
	importPath := s.last.Text()
	theirs, err := readModels(ctx, in.dir, importPath)
	if err != nil {
		return nil, []error{sqlerr.From(err, invalidAnnotation).At(s.last)}
	}
	out, errs := generate(ctx, theirs)
	if len(errs) > 0 {
		return nil, append(errs, sqlerr.New(invalidAnnotation, "package %s has errors", importPath).At(s.last))
	}
	in.scripts = append(in.scripts, theirs.scripts...)
	in.schema = append(theirs.schema, in.schema...)
	for _, shared := range theirs.settings {
		shared.isShared = true
		in.settings = append(in.settings, shared)
	}
	models := &sharedModels{Generated: out.generated(), setting: *s, structNames: out.structNames}
	models.Path = importPath
	return models, nil
}

// readModels names the files by the package's import path, since its folder may be anywhere.
func readModels(ctx context.Context, from, importPath string) (*inputs, error) {
	dir, err := godecl.Folder(ctx, from, importPath)
	if err != nil {
		return nil, err
	}
	in := &inputs{dir: dir}
	for _, file := range in.sqlFiles(dir) {
		in.read(file, path.Join(importPath, filepath.Base(file)))
	}
	if s, err := only(modelsKey, in.settings); s != nil || err != nil {
		return nil, sqlerr.New(invalidAnnotation, "package %s takes models itself, so it cannot give any", importPath)
	}
	return in, nil
}

// sharedStruct returns that which the package of models declares for a table, or nil.
func (c *compiler) sharedStruct(table string) *gotype.Shape {
	if c.shared == nil || c.shared.structNames[table] == "" {
		return nil
	}
	shape, err := c.pkg.ModelType(c.shared.Path, c.shared.structNames[table])
	if err != nil {
		c.fail(sqlerr.New(invalidAnnotation, "table %s: %v", table, err).At(c.shared.last))
	}
	return shape
}
