package metastore

import "context"

// HasRowIndex implements source.FileBacked.
func (t *table) HasRowIndex(ctx context.Context) (bool, error) {
	s, err := t.now(ctx)
	if err != nil {
		return false, err
	}
	return s.hasRowIndex(ctx)
}

// HasRowIndex implements source.FileBacked.
func (s *snapshot) HasRowIndex(ctx context.Context) (bool, error) {
	v, err := s.version(ctx)
	if err != nil {
		return false, err
	}
	return v.hasRowIndex(ctx)
}

// hasRowIndex goes by the table's own storage. The scan of a partition with another may yet refuse.
func (s *described) hasRowIndex(ctx context.Context) (bool, error) {
	own, err := s.listed(ctx, storageOf(s.stored, nil))
	if err != nil {
		return false, err
	}
	return own.HasRowIndex(ctx)
}
