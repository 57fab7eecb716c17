package files

import (
	"io/fs"
	"path"
)

// status is what a file system knows of a file that no program can set, and so tells a replaced file from one of the
// same size and time. It is zero where that is not known.
type status struct {
	device, inode uint64
	changed       int64 // when the content or the links last did
	hasOneName    bool
	access        [3]uint32 // the mode, user and group

	folderChanged int64
}

// watched is an open file that fails once it has been written to. The system stamps a file before it changes the bytes,
// so a check after a read covers that read.
type watched struct {
	Reader
	opened fs.File
	of     File
}

func (w watched) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.Reader.ReadAt(p, offset)
	if changed := w.of.check(w.opened); changed != nil {
		return 0, changed
	}
	return n, err
}

// check fails unless an open file has the content that was listed.
func (f File) check(opened fs.File) error {
	info, err := opened.Stat()
	if err == nil && (info.Size() != f.Size || !info.ModTime().Equal(f.Modified) || f.differsFrom(statusOf(info))) {
		err = ErrChanged
	}
	return err
}

// differsFrom makes allowance for a change of access, and for commits, which link and unlink the files that stay, and exchange their folder.
func (f File) differsFrom(now status) bool {
	switch then := f.status; {
	case then.changed == 0 || now.changed == then.changed:
		return false
	case now.inode != then.inode:
		return true
	default:
		return then.hasOneName && now.hasOneName && now.access == then.access &&
			(&fsTree{fsys: f.fsys}).changeTime(path.Dir(f.Name)) == then.folderChanged
	}
}
