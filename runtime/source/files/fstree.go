package files

import (
	"context"
	"errors"
	"io/fs"
	"path"
)

type fsTree struct{ fsys fs.FS }

func (t *fsTree) stat(ctx context.Context, name string) (File, bool, error) {
	if err := ctx.Err(); err != nil {
		return File{}, false, err
	}
	info, err := fs.Stat(t.fsys, name)
	if err != nil {
		return File{}, false, Error(name, err)
	}
	return File{Name: name, Size: info.Size(), Modified: info.ModTime(), fsys: t.fsys}, info.IsDir(), nil
}

func (t *fsTree) walk(ctx context.Context, dir string, visit func(File) bool) error {
	if err := t.descend(ctx, dir, visit); !errors.Is(err, fs.SkipAll) {
		return err
	}
	return nil
}

func (t *fsTree) descend(ctx context.Context, dir string, visit func(File) bool) error {
	entries, err := fs.ReadDir(t.fsys, dir)
	if err != nil {
		return Error(dir, err)
	}
	for _, entry := range entries {
		if !visible(entry.Name()) {
			continue
		}
		file, isFolder, err := t.stat(ctx, path.Join(dir, entry.Name())) // the entry would describe a link, not its target
		if isFolder {
			err = t.descend(ctx, file.Name, visit)
		} else if err == nil && !visit(file) {
			err = fs.SkipAll
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *fsTree) glob(_ context.Context, _, pattern string) ([]string, error) {
	return fs.Glob(t.fsys, pattern)
}
