package folder

import (
	"errors"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"strings"
)

// model is what a table shows of who may use its rows. The zero value shows nothing.
type model struct {
	file string      // a data file, or ""
	shut fs.FileMode // the bits of those who may not enter the subfolders on the way to it
}

// entriesToSample keeps the cost of a write from growing with the table.
const entriesToSample = 32

// modelIn takes the folder's own data file that fewest may use. If it has none, it looks in the subfolder that most may enter,
// since one private partition says nothing about the next.
func modelIn(dir string) model {
	f, err := os.Open(dir)
	if err != nil {
		return model{}
	}
	defer f.Close()
	entries, _ := f.ReadDir(entriesToSample) // what cannot be listed is no model
	var file, subfolder fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil || strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "_") && !strings.Contains(entry.Name(), "="):
		case info.IsDir() && (subfolder == nil || openness(info) > openness(subfolder)):
			subfolder = info
		case info.Mode().IsRegular() && (file == nil || openness(info) < openness(file)):
			file = info
		}
	}
	if file != nil {
		return model{file: filepath.Join(dir, file.Name())}
	}
	if subfolder == nil {
		return model{}
	}
	below := modelIn(filepath.Join(dir, subfolder.Name()))
	for enter, all := range map[fs.FileMode]fs.FileMode{0o010: 0o070, 0o001: 0o007} {
		if subfolder.Mode()&enter == 0 {
			below.shut |= all
		}
	}
	return below
}

func openness(info fs.FileInfo) int { return bits.OnesCount32(uint32(info.Mode().Perm())) }

// limit keeps a new file of the table from being open to anyone who may not use the old ones.
// What it has inherited from its folder stays, unless the model has an access control list of its own.
func (m model) limit(file string) error {
	if m == (model{}) {
		return nil
	}
	like, err := os.Stat(m.file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // another program may have removed it
		return err
	}
	const owner = 0o600
	allowed, sameGroup := fs.ModePerm, true
	if like != nil && hasACL(m.file) {
		if err := CopyAccess(file, m.file); err != nil {
			return err
		}
	} else if like != nil {
		allowed = like.Mode() | owner
		_, sameGroup = copyOwner(file, like)
	}
	created, err := os.Stat(file)
	if err != nil {
		return err
	}
	return setMode(file, created.Mode()&allowed&^m.shut, sameGroup)
}
