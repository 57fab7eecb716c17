package files

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

const (
	// listingTries bounds the wait for a table to stand still.
	listingTries = 100
	// strictTries is for how long two listings must agree exactly, but for the files that other programs add.
	strictTries = 5
)

var errUnsettled = errors.New("files were removed or renamed each time that it was listed")

// settle returns the files of one committed version. It takes no lock: it lists until
// one listing confirms the one before.
func settle(ctx context.Context, list lister) ([]File, error) {
	earlier, err := list(ctx)
	if err != nil || len(earlier.files) == 1 && earlier.files[0].named {
		return earlier.files, err
	}
	if earlier.isUnchanged {
		return earlier.without(nil), nil
	}
	var c comparison
	for try := range listingTries {
		hidden, err := hiddenBy(ctx, earlier.records)
		if err != nil {
			return nil, err
		}
		spans, err := earlier.spansIn.spans(ctx)
		if err != nil {
			return nil, err
		}
		later, err := list(ctx)
		if err != nil {
			return nil, err
		}
		if earlier.isOld && !slices.EqualFunc(earlier.files, later.files, File.Same) {
			earlier = later
			continue
		}
		spans.addHidden(hidden, earlier.files)
		spans.addHidden(hidden, later.files)
		later.addRecords(earlier.records)
		knewRecords := len(later.records) == len(earlier.records)
		c.hidden = hidden
		c.strict = try < strictTries
		if files, confirmed := c.confirm(earlier, later); confirmed && knewRecords {
			return files, nil
		}
		earlier = later
	}
	return nil, errUnsettled
}

// comparison judges two listings by what was hidden between them.
type comparison struct {
	hidden map[string]bool
	strict bool
	// lastWrite ends the version that is sought. Once the comparison is no longer strict, further appends do not move it,
	// so that the search ends however fast they come.
	lastWrite string
}

// confirm returns the files of one version, if the later listing shows that the earlier holds no part of a commit without
// the rest. That is so if nothing has gone, and all that is new comes from other programs or from later appends.
func (c *comparison) confirm(earlier, later pass) (files []File, confirmed bool) {
	for _, f := range earlier.files {
		if write := writeOf(f); !c.hidden[f.Name] && (c.strict || !isAppend(write)) {
			c.lastWrite = max(c.lastWrite, write)
		}
	}
	type key struct {
		name string
		part int
	}
	unmatched := map[key]File{}
	for _, f := range earlier.files {
		if !c.hidden[f.Name] && writeOf(f) <= c.lastWrite {
			unmatched[key{f.Name, f.part}] = f
		}
	}
	confirmed = true
	for _, f := range later.files {
		before, known := unmatched[key{f.Name, f.part}]
		switch {
		case c.hidden[f.Name]:
		case known && !before.vanished && !f.vanished:
			delete(unmatched, key{f.Name, f.part})
			files = append(files, f)
		case !known && !f.vanished && writeOf(f) == "": // it may be one that the earlier listing missed while it was renamed
			files = append(files, f)
		case !known && !c.mayLack(f):
			confirmed = false
		}
	}
	if len(unmatched) > 0 {
		c.lastWrite = later.lastWrite()
		confirmed = false
	}
	return slices.DeleteFunc(files, File.isVoid), confirmed
}

func (found pass) lastWrite() (last string) {
	for _, f := range found.files {
		last = max(last, writeOf(f))
	}
	return last
}

// mayLack reports whether the version that is sought can do without a file that has arrived.
func (c *comparison) mayLack(f File) bool {
	write := writeOf(f)
	return !c.strict && write > c.lastWrite && isAppend(write)
}

func isAppend(write string) bool { return strings.HasSuffix(write, appendMark) }

// appendMark ends the name of a write that removes nothing.
const appendMark = "-a"

// newWrite returns a name for a write, which those of its files hold. Names sort by time, so that rows are read in the
// order in which they were written.
func newWrite(mode source.SaveMode) string {
	name := fmt.Sprintf("%0*x-%s", timeDigits, time.Now().UnixNano(), strings.ToLower(rand.Text()[:randomLetters]))
	if mode == source.Append {
		name += appendMark
	}
	return name
}

const filePrefix = "part-00000-"

// The name of a write has this many digits of time, and then this many random letters.
const timeDigits, randomLetters = 16, 12

// writeOf returns the name of the write that made a file, or "" if another program did.
func writeOf(f File) string {
	const end = timeDigits + 1 + randomLetters
	rest, ok := strings.CutPrefix(path.Base(f.Name), filePrefix)
	if !ok || len(rest) <= end || strings.IndexByte(rest, '-') != timeDigits || rest[end] != '-' {
		return ""
	}
	if strings.HasPrefix(rest[end:], appendMark+"-") {
		return rest[:end+len(appendMark)]
	}
	return rest[:end]
}
