package files

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
)

// survey is what a span found in one of its sites.
type survey struct {
	*site
	old      []File   // in the folders that it empties
	obsolete []string // the paths from the site by which those are removed
	visible  []string // the names of those that were part of the table
}

func removeNothing() ([]string, error) { return nil, nil }

// commitSpan writes to several sites as one commit.
func (x *placed) commitSpan(sites []*site) error {
	var parts []survey
	var replaced []replacedFile
	for _, s := range sites {
		part, err := x.survey(s)
		if err != nil {
			return err
		}
		parts = append(parts, part)
		for _, f := range part.old {
			replaced = append(replaced, asReplaced(f))
		}
	}
	if err := x.mark(begunSuffix, nil, removeNothing); err != nil {
		return err
	}
	for _, s := range sites {
		x.leave()
		if err := x.apply(s, removeNothing); err != nil {
			x.undoSpan(sites)
			return err
		}
	}
	checked := false
	err := x.mark(committedSuffix, replaced, func() ([]string, error) {
		err := x.checkUndisturbed(parts)
		checked = err == nil
		return nil, err
	})
	if err != nil {
		if !checked { // otherwise the mark may have been stored, and it decides
			x.undoSpan(sites)
		}
		return err
	}
	return x.finishSpan(parts)
}

func (x *placed) survey(s *site) (part survey, err error) {
	others, err := x.layout.location.spans(x.ctx)
	if err != nil {
		return part, err
	}
	part.site = s
	if part.old, err = x.filesIn(s, s.emptied); err != nil {
		return part, err
	}
	part.visible = others.visibleNames(part.old)
	part.obsolete, err = x.removableIn(s, part.old)
	return part, err
}

func (s spans) visibleNames(files []File) (names []string) {
	for _, f := range files {
		if !s.hide(f) {
			names = append(names, f.Name)
		}
	}
	return names
}

// checkUndisturbed fails if another writer has changed what the span replaces, or has removed what it added.
// No lock can prevent that, since a writer holds only one at a time.
func (x *placed) checkUndisturbed(parts []survey) error {
	others, err := x.layout.location.spans(x.ctx)
	if err != nil {
		return err
	}
	if _, isBegun := others.begun[x.id]; !isBegun {
		return x.errConcurrent()
	}
	for _, part := range parts {
		now, err := x.filesIn(part.site, part.emptied)
		if err != nil {
			return err
		}
		if !slices.Equal(others.visibleNames(now), part.visible) {
			return x.errConcurrent()
		}
		for _, name := range part.added {
			f, err := part.tree.statFile(x.ctx, join(part.path, name))
			if errors.Is(err, fs.ErrNotExist) || err == nil && others.replace(f) {
				return x.errConcurrent()
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *placed) markName(suffix string) string { return spansFolder + "/" + x.id + suffix }

// mark stores one of the span's two files, if check passes while no other change of the table's folder can commit.
func (x *placed) mark(suffix string, replaced []replacedFile, check func() ([]string, error)) error {
	x.leave()
	if err := x.enter(x.layout.location); err != nil {
		return err
	}
	file, err := x.change.Create(x.markName(suffix))
	if err != nil {
		return err
	}
	err = json.NewEncoder(file).Encode(replaced)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return x.change.commit(check)
}

// finishSpan removes the replaced files, and then the marks that hid them.
func (x *placed) finishSpan(parts []survey) error {
	x.ctx = context.WithoutCancel(x.ctx)
	for _, part := range parts {
		if err := x.remove(part.Location, part.obsolete...); err != nil {
			return folder.ErrOldFilesStay(err)
		}
	}
	// The write is committed, and the next writer clears marks that stay. But the first alone would hide the new files.
	if x.remove(x.layout.location, x.markName(begunSuffix)) == nil {
		_ = x.remove(x.layout.location, x.markName(committedSuffix))
	}
	return nil
}

// undoSpan removes what was added. What cannot be removed stays hidden.
func (x *placed) undoSpan(sites []*site) {
	x.ctx = context.WithoutCancel(x.ctx)
	for _, s := range sites {
		if x.remove(s.Location, s.added...) != nil {
			return
		}
	}
	_ = x.remove(x.layout.location, x.markName(begunSuffix))
}

// clearSpans finishes the spans that dead writers committed, and undoes those that they abandoned.
// It removes only files of the table's own partitions, whatever a mark names.
func (x *placed) clearSpans() error {
	left, err := x.layout.location.spans(x.ctx)
	maps.DeleteFunc(left.begun, func(_ string, mark File) bool { return time.Since(mark.Modified) < abandonedAfter })
	if err != nil || len(left.begun)+len(left.committed) == 0 {
		return err
	}
	parts, err := x.existing()
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err := x.clearPart(&site{Location: At(part.Path)}, left); err != nil {
			return err
		}
	}
	var begun, committed []string
	for write := range left.begun {
		begun = append(begun, spansFolder+"/"+write+begunSuffix)
	}
	for _, mark := range left.committed {
		name := spansFolder + "/" + path.Base(mark.Name)
		begun, committed = append(begun, strings.TrimSuffix(name, committedSuffix)+begunSuffix), append(committed, name)
	}
	if err := x.remove(x.layout.location, begun...); err != nil {
		return err
	}
	return x.remove(x.layout.location, committed...)
}

func (x *placed) clearPart(s *site, left spans) error {
	found, err := x.filesIn(s, []string{""})
	if err != nil {
		return err
	}
	var names []string
	for _, f := range found {
		if left.hide(f) {
			names = append(names, f.within)
		}
	}
	return x.remove(s.Location, names...)
}

func (x *placed) remove(l Location, names ...string) error {
	if len(names) == 0 {
		return nil
	}
	x.leave()
	return x.apply(&site{Location: l}, func() ([]string, error) { return names, nil })
}
