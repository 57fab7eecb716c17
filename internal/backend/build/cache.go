// Package build compiles generated Go to plugins and static binaries, and keeps them in a cache keyed by content.
// The cache is safe across processes: whatever appears in it appears whole, by a rename.
package build

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Cache is a folder of compiled queries. Its methods may be called at once.
type Cache struct {
	// Dir is the folder. By default it is $SQLC_GO_CACHE, or sqlc-go in the user's cache folder.
	Dir string
	// MaxSize bounds the bytes of plugins and binaries. By default it is 1 GiB.
	MaxSize int64
}

// The cache's folders.
const (
	entriesDir = "built"   // plugins and binaries, each with a file of its checksum, and counts of runs
	modulesDir = "modules" // source that is compiled with them
	scratchDir = "scratch" // work under way
)

const (
	defaultMaxSize = 1 << 30
	// minEntrySize is what the file system spends on a tiny file.
	minEntrySize = 4 << 10
	// Work that has not been touched for this long belongs to a process that was killed, or to an old release.
	scratchLifetime = time.Hour
	moduleLifetime  = 7 * 24 * time.Hour
)

// folder returns one of the cache's folders, which only this user can write to: what is in it will be run.
func (c *Cache) folder(name string) (string, error) {
	root, err := c.root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", unavailable("the cache folder cannot be made: %v", err)
	}
	for _, path := range []string{root, dir} {
		if info, err := os.Stat(path); err != nil || !isPrivate(info) {
			return "", unavailable("other users can write to the cache folder %s", path)
		}
	}
	return dir, nil
}

func (c *Cache) root() (string, error) {
	for _, dir := range []string{c.Dir, os.Getenv("SQLC_GO_CACHE")} {
		if dir != "" {
			return filepath.Abs(dir)
		}
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", unavailable("there is no cache folder: %v", err)
	}
	return filepath.Join(dir, "sqlc-go"), nil
}

func digest(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintln(hash, len(part))
		hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// checksum binds an entry's content to its name.
func checksum(path, name string) ([]byte, error) {
	content, err := os.ReadFile(path)
	return []byte(digest([]byte(name), content)), err
}

// lookup returns the path of an entry, or "" unless it is there and whole. Opening a damaged plugin kills the process.
func (c *Cache) lookup(name string) (string, error) {
	dir, err := c.folder(entriesDir)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	want, missing := os.ReadFile(path + ".sum")
	if got, unreadable := checksum(path, name); errors.Join(missing, unreadable) == nil && bytes.Equal(got, want) {
		touch(path, path+".sum")
		return path, nil
	}
	return "", nil
}

// touch marks files as recently used. If that fails they are only trimmed sooner.
func touch(paths ...string) {
	for _, path := range paths {
		_ = os.Chtimes(path, time.Time{}, time.Now())
	}
}

// scratch makes an empty folder.
func (c *Cache) scratch() (string, error) {
	parent, err := c.folder(scratchDir)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return "", unavailable("the cache folder is not writable: %v", err)
	}
	return dir, nil
}

// withScratch lends an empty folder.
func (c *Cache) withScratch(work func(dir string) error) error {
	dir, err := c.scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return work(dir)
}

// obtain returns the path of an entry, which write makes in a scratch folder if it is missing.
func (c *Cache) obtain(name string, write func(scratch, path string) error) (path string, err error) {
	if path, err = c.lookup(name); path != "" || err != nil {
		return path, err
	}
	dir, err := c.folder(entriesDir)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, name)
	return path, c.withScratch(func(scratch string) error {
		made := filepath.Join(scratch, name)
		if err := write(scratch, made); err != nil {
			return err
		}
		info, err := os.Stat(made)
		if err != nil {
			return err
		}
		c.trim(info.Size() + minEntrySize)
		sum, err := checksum(made, name)
		if err == nil {
			err = os.WriteFile(made+".sum", sum, 0o600)
		}
		if err == nil {
			err = errors.Join(os.Rename(made, path), os.Rename(made+".sum", path+".sum"))
		}
		return err
	})
}

// trim removes what was left behind, and the entries that were used longest ago, until there is room for more bytes.
// What it cannot remove stays.
func (c *Cache) trim(more int64) {
	room := c.MaxSize
	if room <= 0 {
		room = defaultMaxSize
	}
	c.removeWhere(scratchDir, func(info fs.FileInfo) bool { return time.Since(info.ModTime()) > scratchLifetime })
	c.removeWhere(modulesDir, func(info fs.FileInfo) bool { return time.Since(info.ModTime()) > moduleLifetime })
	c.removeWhere(entriesDir, func(info fs.FileInfo) bool {
		room -= max(info.Size(), minEntrySize)
		return room < more
	})
}

// removeWhere offers stale each file of a folder, newest first.
func (c *Cache) removeWhere(name string, stale func(fs.FileInfo) bool) {
	dir, err := c.folder(name)
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos {
		if stale(info) {
			_ = os.RemoveAll(filepath.Join(dir, info.Name()))
		}
	}
}

// CountRun notes that the code with this key was interpreted for a while, and returns how often and how long
// it has been, in any process.
func (c *Cache) CountRun(key string, took time.Duration) (runs int, total time.Duration, _ error) {
	dir, err := c.folder(entriesDir)
	if err != nil {
		return 0, 0, err
	}
	path := filepath.Join(dir, key+".runs")
	earlier, _ := os.ReadFile(path) // a count that is missing, torn or lost to a race only delays a build
	_, _ = fmt.Fscan(strings.NewReader(string(earlier)), &runs, &total)
	runs, total = runs+1, total+took
	if runs == 1 && strings.HasPrefix(key, "00") {
		c.trim(0) // now and then, since counts pile up even if nothing is built
	}
	return runs, total, os.WriteFile(path, fmt.Appendln(nil, runs, int64(total)), 0o600)
}
