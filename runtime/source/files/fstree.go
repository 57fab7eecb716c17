package files

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"
	"syscall"
)

type fsTree struct {
	fsys fs.FS
	// met, if set, is told of each file, and of each folder before that is read.
	met func(f File, isFolder bool)
}

func (t *fsTree) stat(ctx context.Context, name string) (File, bool, error) {
	file, isFolder, err := t.statIn(ctx, name, 0)
	if err == nil && !isFolder {
		file.status.folderChanged = t.changeTime(path.Dir(name))
	}
	return file, isFolder, err
}

// statIn is stat for a caller who knows when the folder around the name last changed.
func (t *fsTree) statIn(ctx context.Context, name string, folderChanged int64) (File, bool, error) {
	if err := ctx.Err(); err != nil {
		return File{}, false, err
	}
	info, err := fs.Stat(t.fsys, name)
	if err != nil {
		return File{}, false, Error(name, err)
	}
	file := File{Name: name, Size: info.Size(), Modified: info.ModTime(), fsys: t.fsys, status: statusOf(info)}
	file.status.folderChanged = folderChanged
	if t.met != nil {
		t.met(file, info.IsDir())
	}
	return file, info.IsDir(), nil
}

func (t *fsTree) changeTime(dir string) int64 {
	info, err := fs.Stat(t.fsys, dir)
	if err != nil {
		return 0
	}
	return statusOf(info).changed
}

func (t *fsTree) statFile(ctx context.Context, name string) (File, error) {
	file, _, err := t.stat(ctx, name)
	if errors.Is(err, syscall.ENOTDIR) {
		err = fs.ErrNotExist
	}
	return file, err
}

func (t *fsTree) hasFolder(ctx context.Context, name string) (bool, error) {
	_, isFolder, err := t.statIn(ctx, name, 0)
	return isFolder, err
}

// hasVanished tells an entry that has gone since its folder was read from a link that leads nowhere, which is an error.
func (t *fsTree) hasVanished(name string, err error) bool {
	if !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	info, err := fs.Lstat(t.fsys, name)
	return err != nil || info.Mode()&fs.ModeSymlink == 0
}

func (t *fsTree) walk(ctx context.Context, dir string, enters func(string) bool, visit func(File) bool) error {
	if err := t.descend(ctx, dir, t.changeTime(dir), enters, visit); !errors.Is(err, fs.SkipAll) {
		return err
	}
	return nil
}

func (t *fsTree) descend(ctx context.Context, dir string, changed int64, enters func(string) bool, visit func(File) bool) error {
	entries, err := fs.ReadDir(t.fsys, dir)
	if err != nil {
		return Error(dir, err)
	}
	for _, entry := range entries {
		if err := refuseLog(dir, entry.Name()); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		if !visible(entry.Name()) {
			continue
		}
		name := path.Join(dir, entry.Name())
		if entry.IsDir() && enters != nil && !enters(name) {
			continue
		}
		file, isFolder, err := t.statIn(ctx, name, changed) // the entry would describe a link, not its target
		if isFolder && entry.Type()&fs.ModeSymlink != 0 && t.fsys == (system{}) {
			err = refuseTablesAbove(ctx, t, []string{resolved(name)}, forReading)
		}
		if isFolder && err == nil {
			err = t.descend(ctx, name, file.status.changed, enters, visit)
		}
		if t.hasVanished(name, err) && !isDangling(err, name) {
			file, isFolder, err = vanishedEntry(name, entry), false, nil
		}
		if err != nil {
			return err
		}
		if !isFolder && !visit(file) {
			return fs.SkipAll
		}
	}
	return nil
}

// isDangling reports whether a missing name is not the entry itself, but a link below it.
func isDangling(err error, entry string) bool {
	missing, ok := errors.AsType[notFound](err)
	return ok && missing.name != entry
}

func vanishedEntry(name string, entry fs.DirEntry) File {
	if entry.IsDir() {
		name += "/"
	}
	return File{Name: name, vanished: true}
}

// glob differs from [fs.Glob] in that a folder which cannot be read is an error.
func (t *fsTree) glob(ctx context.Context, pattern string) ([]string, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, err
	}
	if !strings.ContainsAny(pattern, `*?[\`) {
		_, err := fs.Lstat(t.fsys, pattern)
		if err != nil {
			return nil, unlessAbsent(pattern, err)
		}
		return []string{pattern}, nil
	}
	dirs, err := t.glob(ctx, path.Dir(pattern))
	if err != nil {
		return nil, err
	}
	var matches []string
	for _, dir := range dirs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		entries, err := t.candidates(dir, path.Base(pattern))
		if err = unlessAbsent(dir, err); err != nil {
			return nil, err
		}
		matches = append(matches, entries...)
	}
	return matches, nil
}

// candidates returns what one part of a pattern matches in a folder.
func (t *fsTree) candidates(dir, pattern string) (matches []string, _ error) {
	info, err := fs.Stat(t.fsys, dir)
	if err != nil || !info.IsDir() {
		return nil, err
	}
	entries, err := fs.ReadDir(t.fsys, dir)
	for _, entry := range entries {
		if matched, _ := path.Match(pattern, entry.Name()); matched && !isIgnored(entry.Name()) { // the pattern is sound
			matches = append(matches, path.Join(dir, entry.Name()))
		}
	}
	return matches, err
}

func unlessAbsent(name string, err error) error {
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return Error(name, err)
}
