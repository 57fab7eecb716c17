package metastore

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore/internal/hms"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Partitions are those that the metastore lists for one table.
type Partitions struct{ table *table }

// Partitions returns those of a table. It asks nothing yet.
func (c *Catalog) Partitions(database, name string) Partitions {
	return Partitions{&table{client: c.client, database: database, name: name}}
}

// List returns the folders' partitions if the metastore lists none for such a table.
func (p Partitions) List(ctx context.Context) ([]files.Part, error) {
	s, err := p.table.now(ctx)
	switch {
	case err != nil:
		return nil, err
	case s.tracksPartitions():
		return s.parts(ctx)
	default:
		return s.discover(ctx)
	}
}

func (s *described) parts(ctx context.Context) (parts []files.Part, _ error) {
	names, err := s.client.PartitionNames(ctx, s.stored)
	if err != nil {
		return nil, err
	}
	partitions, err := s.client.Partitions(ctx, s.stored, names)
	for _, p := range partitions {
		parts = append(parts, files.Part{Path: p.Storage.Location, Values: p.Values})
	}
	return parts, err
}

func (s *described) discover(ctx context.Context) ([]files.Part, error) {
	own, err := s.listed(ctx, storageOf(s.stored, nil))
	if err != nil {
		return nil, err
	}
	return own.Discover(ctx)
}

// toChange returns the table without its statistics, which the change will outdate.
func (p Partitions) toChange(ctx context.Context) (*described, error) {
	s, err := p.table.now(ctx)
	switch {
	case err != nil:
		return nil, err
	case !s.tracksPartitions():
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "the metastore does not list the partitions of %s.%s", s.database, s.name).
			Suggest("run MSCK REPAIR TABLE first")
	case dropStatistics(s.stored.Parameters):
		return s, s.client.AlterTable(ctx, s.stored)
	default:
		return s, nil
	}
}

// Add adds partitions. One with no Path lies in its usual folder.
func (p Partitions) Add(ctx context.Context, parts []files.Part) error {
	s, err := p.toChange(ctx)
	if err != nil {
		return err
	}
	return s.add(ctx, parts)
}

func (s *described) add(ctx context.Context, parts []files.Part) error {
	var partitions []hms.Partition
	for _, part := range parts {
		if part.Path == "" {
			part.Path = s.usualFolder(part.Values)
		}
		part.Path = qualified(part.Path)
		partitions = append(partitions, partitionAt(s.stored, part))
	}
	return s.client.AddPartitions(ctx, s.stored, partitions)
}

func (s *described) usualFolder(values []string) string {
	return strings.TrimRight(locationOf(s.stored), "/") + "/" + files.PartitionName(namesOf(s.partitionColumns()), values)
}

// Move gives a partition another Path.
func (p Partitions) Move(ctx context.Context, part files.Part) error {
	s, err := p.toChange(ctx)
	if err != nil {
		return err
	}
	partition, err := s.client.Partition(ctx, s.stored, part.Values)
	if err != nil {
		return err
	}
	partition.Storage.Location = qualified(part.Path)
	dropStatistics(partition.Parameters)
	return s.client.AlterPartitions(ctx, s.stored, []hms.Partition{partition})
}

// Drop removes partitions. The metastore deletes those of their files that lie in the folder of a managed table.
func (p Partitions) Drop(ctx context.Context, parts []files.Part) error {
	s, err := p.toChange(ctx)
	for i := 0; i < len(parts) && err == nil; i++ {
		isInside := strings.HasPrefix(files.Absolute(parts[i].Path), files.Absolute(locationOf(s.stored))+"/")
		err = unlessMissing(s.client.DropPartition(ctx, partitionAt(s.stored, parts[i]), s.Managed && isInside))
	}
	return err
}

// Rename gives a partition other values. The metastore moves its folder, if the table is managed.
func (p Partitions) Rename(ctx context.Context, part files.Part, to []string) error {
	s, err := p.toChange(ctx)
	if err != nil {
		return err
	}
	partition, err := s.client.Partition(ctx, s.stored, part.Values)
	if err != nil {
		return err
	}
	return s.client.RenamePartition(ctx, partition, to)
}

// Repair adds the partitions whose folders hold files, or drops those that have no folder.
func (p Partitions) Repair(ctx context.Context, add, drop bool) error {
	s, err := p.table.now(ctx)
	if err != nil {
		return err
	}
	listed, err := s.parts(ctx)
	if err == nil && drop {
		err = s.dropMissing(ctx, listed)
	}
	if err != nil || !add {
		return err
	}
	found, err := s.discover(ctx)
	if err != nil {
		return err
	}
	// A folder that a renamed partition has kept is no partition of its own.
	taken := map[string]bool{}
	for _, part := range listed {
		taken[files.Absolute(part.Path)] = true
	}
	found = slices.DeleteFunc(found, func(part files.Part) bool { return taken[files.Absolute(part.Path)] })
	if err := s.add(ctx, found); err != nil {
		return err
	}
	hasChanged := len(found) > 0 && dropStatistics(s.stored.Parameters)
	if !s.tracksPartitions() {
		s.stored.Parameters[partitionsFromKey], hasChanged = "catalog", true
	}
	if !hasChanged {
		return nil
	}
	return s.client.AlterTable(ctx, s.stored)
}

func (s *described) dropMissing(ctx context.Context, listed []files.Part) error {
	for _, part := range listed {
		_, err := files.At(part.Path).List(ctx)
		if errors.Is(err, fs.ErrNotExist) {
			err = unlessMissing(s.client.DropPartition(ctx, partitionAt(s.stored, part), false))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
