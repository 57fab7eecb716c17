package files

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// compressions are the extensions that may follow that of a format.
var compressions = []string{"gz", "gzip", "zst", "zstd", "bz2", "deflate", "snappy", "lz4"}

// CutExtension splits a file's name at the extension that tells its format, which it returns in lower case:
// "Sales.CSV.gz" gives "Sales" and "csv".
func CutExtension(name string) (stem, extension string) {
	dotted := path.Ext(name)
	stem, extension = strings.TrimSuffix(name, dotted), strings.ToLower(strings.TrimPrefix(dotted, "."))
	if slices.Contains(compressions, extension) {
		return CutExtension(stem)
	}
	return stem, extension
}

// namesToTry bounds the search for a file that shows the format of a folder.
const namesToTry = 100

// Detect returns the provider that the extension of a file, or of the files in a folder or a glob, belongs to.
func Detect(ctx context.Context, providers source.Providers, path string) (found source.Provider, ok bool) {
	tries := 0
	try := func(f File) bool {
		_, extension := CutExtension(f.Name)
		if at := slices.IndexFunc(providers, func(p source.Provider) bool { return slices.Contains(p.Extensions, extension) }); at >= 0 {
			found, ok = providers[at], true
		}
		tries++
		return !ok && tries < namesToTry
	}
	l := At(path)
	if !try(File{Name: strings.TrimRight(l.path, "/")}) {
		return found, ok
	}
	if l.tree == (pipeTree{}) {
		return providers.Named(formatOfPipe(ctx, l.path))
	}
	// What cannot be listed is reported when the table is read.
	if _, isFolder, err := l.tree.stat(ctx, l.path); isFolder {
		_ = l.tree.walk(ctx, l.path, nil, try)
	} else if err != nil {
		matches, _ := l.List(ctx)
		for len(matches) > 0 && try(matches[0]) {
			matches = matches[1:]
		}
	}
	return found, ok
}
