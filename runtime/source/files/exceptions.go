package files

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// listWithExceptions gives each file of a partition that lies elsewhere the path that it would have in its usual folder.
func (f *folders) listWithExceptions(ctx context.Context, wanted Wanted) (pass, error) {
	all, err := f.location.listOnce(ctx, wanted)
	if err != nil && (len(f.exceptions.Elsewhere) == 0 || !f.location.isMissing(err)) {
		return all, err
	}
	hidden, root := map[string]bool{}, Absolute(f.location.path)+"/"
	for _, name := range f.exceptions.Hidden {
		hidden[name] = true
	}
	all.files = slices.DeleteFunc(all.files, f.isExcepted(hidden))
	if f.onlyPartitions { // so one whose location cannot be read can still be dropped or moved
		return all, nil
	}
	for index, name := range slices.Sorted(maps.Keys(f.exceptions.Elsewhere)) {
		if columns, values, _ := partitionOf(name); wanted != nil && !wanted(columns, values) {
			continue
		}
		place := At(f.exceptions.Elsewhere[name])
		if err := place.refuseEnclosing(ctx, forReading); err != nil {
			return all, err
		}
		found, err := place.listOnce(ctx, nil)
		if err != nil && !place.isMissing(err) { // a missing folder is an empty partition, as in Spark
			return all, place.failure(err)
		}
		for _, file := range found.files {
			if len(hidden) > 0 && hidden[strings.TrimPrefix(Absolute(file.Name), root)] {
				continue
			}
			if file.within == "" {
				file.within = path.Base(file.Name)
			}
			file.within, file.part, file.named = name+"/"+file.within, index+1, false
			all.files = append(all.files, file)
		}
		all.addRecords(found.records)
	}
	return all, nil
}

// isExcepted returns a test for the files in the table's folder that are not what their paths say.
func (f *folders) isExcepted(hidden map[string]bool) func(File) bool {
	claimed := f.claimedFolders()
	return func(file File) bool {
		dir := path.Dir(file.within)
		if hidden[file.within] || claimed[dir] || claimed[file.within] {
			return true
		}
		// Where partitions are added by their locations, a folder that is named otherwise is one that has not been added yet.
		columns, _, _ := partitionOf(dir)
		return (len(claimed) > 0 || f.onlyPartitions) && !file.vanished && columns == nil
	}
}

// claimedFolders returns the paths, from the table's folder, of the usual and the actual folders of the partitions that lie elsewhere.
func (f *folders) claimedFolders() map[string]bool {
	claimed := map[string]bool{}
	for name, elsewhere := range f.exceptions.Elsewhere {
		claimed[name] = true
		if dir, inside := strings.CutPrefix(Absolute(elsewhere), Absolute(f.location.path)+"/"); inside {
			claimed[dir] = true
		}
	}
	return claimed
}

// refuseClaimed keeps a write from filling or emptying such a folder, which would not do that to the partition that it names.
func (x *transaction) refuseClaimed() error {
	for dir := range x.layout.claimedFolders() {
		touched := x.replacesAll() || x.partitions.byFolder[dir+"/"] != nil
		l, err := byPartition([]File{{within: dir + "/"}})
		if !touched && x.Description.Mode == source.Overwrite && err == nil && sameNames(l.PartitionBy, x.partitionBy) {
			if touched, err = x.inReplacedPartition(l, 0); err != nil {
				return err
			}
		}
		if touched {
			return sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "cannot write %s of %s: a partition has been given that name or that folder as its location",
				dir, x.layout.location).Suggest("write the partition's folder with INSERT OVERWRITE DIRECTORY, or drop the partition first")
		}
	}
	return nil
}

// Partitions returns those of a table of files that hold any, each with its folder. It leaves out those that lie elsewhere.
func Partitions(ctx context.Context, t source.Table) (parts []Part, _ error) {
	own, ok := t.(*table)
	if !ok {
		_, err := List(ctx, t)
		return nil, err
	}
	own = cmp.Or(withFolders(t, func(f *folders) { f.onlyPartitions = true }), own)
	l, err := own.layout.List(ctx, ListRequest{}) // the table must not keep this listing
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for i, values := range l.Values {
		if i > 0 && slices.Equal(values, l.Values[i-1]) {
			continue
		}
		part := Part{Path: l.Files[i].Name[:max(strings.LastIndex(l.Files[i].Name, "/"), 0)]}
		for _, text := range values {
			part.Values = append(part.Values, string(text.V))
		}
		parts = append(parts, part)
	}
	return parts, err
}

// Size implements [source.Sized].
func (t *table) Size(ctx context.Context) (size source.Size, _ error) {
	l, err := t.glance(ctx)
	digest := sha256.New()
	for _, file := range l.Files {
		size.Bytes += file.Size
		fmt.Fprintf(digest, "%q %q %d %d\n", file.within, file.version, file.Size, file.Modified.Unix())
	}
	size.Fingerprint = fmt.Sprintf("%x", digest.Sum(nil)[:12])
	return size, err
}
