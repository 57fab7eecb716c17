package folder

import (
	"os"
	"path/filepath"
	"strings"
)

// Move renames a file or a folder, lastingly.
func Move(from, to string) error { return renameLastingly(from, to) }

// RemoveFile removes a file, lastingly.
func RemoveFile(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

// RemoveAllDrafts is [RemoveDrafts] for every file of a folder.
func RemoveAllDrafts(dir string) {
	entries, _ := os.ReadDir(dir) // what cannot be listed stays
	for _, entry := range entries {
		if name, isDraft := strings.CutSuffix(entry.Name(), draftSuffix); isDraft {
			RemoveDrafts(filepath.Join(dir, name))
		}
	}
}
