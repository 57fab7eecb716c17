package files

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
)

// Version is a digest of the name, size and time of each file.
func (t *table) Version(ctx context.Context) (string, error) {
	found, err := t.list(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil // whether that is a fault is for a scan to say
	}
	hash := sha256.New()
	for _, f := range found {
		fmt.Fprintf(hash, "%q %d %d\n", f.Name, f.Size, f.Modified.UnixNano())
	}
	return string(hash.Sum(nil)), err
}
