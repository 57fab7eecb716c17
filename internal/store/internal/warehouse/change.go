package warehouse

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/base/folder"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// CreateExternal makes a table whose data lies elsewhere. It calls define once the name is sure to be free.
func (w Warehouse) CreateExternal(ctx context.Context, n Name, ifExists catalog.IfExists, define func() (Definition, error)) error {
	return w.change(ctx, n, func(old *Definition) error {
		if old != nil {
			return errTaken(n, ifExists)
		}
		d, err := define()
		if err != nil {
			return err
		}
		d.Stamp = rand.Text()
		return w.write(n, d)
	})
}

// Fill writes a managed table's rows into its folder. If the table replaces another, it is given the new definition,
// and must commit that with the rows; see [files.Replacing].
type Fill func(data string, definition *files.Attachment) error

// CreateManaged makes a table whose data lies in the warehouse.
func (w Warehouse) CreateManaged(ctx context.Context, n Name, ifExists catalog.IfExists, d Definition, fill Fill) error {
	d.Managed, d.Stamp = true, rand.Text()
	return w.change(ctx, n, func(old *Definition) error {
		if old != nil && ifExists != catalog.Replace {
			return errTaken(n, ifExists)
		}
		if old == nil || !old.Managed {
			if err := w.checkVacant(n); err != nil {
				return err
			}
		}
		if old != nil {
			return fill(w.home(n), &files.Attachment{Name: arrivedName, Content: d.encode()})
		}
		if err := folder.WriteFile(w.file(n, pendingSuffix), nil, 0o666); err != nil {
			return err
		}
		if err := fill(w.home(n), nil); err != nil {
			return err
		}
		return w.write(n, d)
	})
}

func errTaken(n Name, ifExists catalog.IfExists) error {
	if ifExists == catalog.Keep {
		return nil
	}
	return sqlerr.New("TABLE_OR_VIEW_ALREADY_EXISTS", "there is already a table named %s", catalog.Name{n.Table})
}

// checkVacant refuses a folder that no definition makes ours. A writer's lock or stage is no sign of use.
func (w Warehouse) checkVacant(n Name) error {
	entries, err := os.ReadDir(w.home(n))
	inUse := err != nil && !errors.Is(err, fs.ErrNotExist)
	for _, entry := range entries {
		inUse = inUse || !folder.IsWritersOwn(entry.Name())
	}
	if inUse {
		return sqlerr.New("LOCATION_ALREADY_EXISTS", "%s is in use, though no table has it", w.home(n)).
			Suggest("move it away, or name it with LOCATION")
	}
	return nil
}

func (w Warehouse) write(n Name, d Definition) error {
	return folder.WriteFile(w.file(n, definitionSuffix), d.encode(), 0o666)
}

// Drop removes a table's definition, and its data if it is managed.
func (w Warehouse) Drop(ctx context.Context, n Name) error {
	return w.change(ctx, n, func(old *Definition) error {
		if old == nil {
			return nil
		}
		if !old.Managed {
			return os.Remove(w.file(n, definitionSuffix))
		}
		data, err := folder.Hold(ctx, w.home(n)) // so a write ends before the table does, or finds it gone
		if err != nil {
			return err
		}
		defer data.Close()
		if err := os.Rename(w.file(n, definitionSuffix), w.file(n, pendingSuffix)); err != nil {
			return err
		}
		if err := data.RemoveAll(); err != nil {
			return sqlerr.Wrap(err, "INVALID_WAREHOUSE", "%s has been dropped, but not all of its files could be deleted", catalog.Name{n.Table})
		}
		return nil
	})
}

// Settle completes or undoes any change of the table that was cut short.
func (w Warehouse) Settle(ctx context.Context, n Name) error {
	if !plainName.MatchString(n.Database) || !plainName.MatchString(n.Table) {
		return nil
	}
	d, _ := w.Read(n) // the change reports what is wrong
	if !exists(w.file(n, pendingSuffix)) && !exists(w.file(n, lockSuffix)) && (d == nil || !d.Replacing) {
		return nil
	}
	return w.change(ctx, n, func(*Definition) error { return nil })
}

// change calls apply with the table's definition, or nil, while nobody else makes or drops it. It clears up before and after.
func (w Warehouse) change(ctx context.Context, n Name, apply func(old *Definition) error) error {
	if err := checkName(n.Table); err != nil {
		return err
	}
	if err := os.MkdirAll(w.database(n.Database), 0o777); err != nil {
		return w.failure(err)
	}
	unlock, err := folder.Lock(ctx, w.file(n, lockSuffix))
	if err != nil {
		return w.failure(err)
	}
	defer unlock()
	folder.RemoveDrafts(w.file(n, definitionSuffix), w.file(n, pendingSuffix))
	if err := w.settle(ctx, n); err != nil {
		return w.failure(err)
	}
	old, err := w.Read(n)
	if err != nil {
		return err
	}
	err = apply(old)
	_ = w.settle(context.WithoutCancel(ctx), n) // the next change tries again
	return w.failure(err)
}

// settle completes or undoes what was left half made, half replaced or half dropped.
func (w Warehouse) settle(ctx context.Context, n Name) error {
	if exists(filepath.Join(w.home(n), arrivedName)) {
		if err := w.takeArrived(ctx, n); err != nil {
			return err
		}
	}
	d, err := w.Read(n)
	switch {
	case err != nil:
		return err
	case d != nil && d.Replacing:
		return w.moveIn(ctx, n, *d)
	case exists(w.file(n, newSuffix)):
		return folder.Remove(ctx, w.file(n, newSuffix))
	case !exists(w.file(n, pendingSuffix)):
		return nil
	case d == nil:
		if err := folder.Remove(ctx, w.home(n)); err != nil {
			return err
		}
	}
	return os.Remove(w.file(n, pendingSuffix))
}

// takeArrived moves a definition out of the table's folder, unless its commit was cut short.
func (w Warehouse) takeArrived(ctx context.Context, n Name) error {
	data, err := folder.Begin(ctx, w.home(n))
	if err != nil {
		return err
	}
	defer data.Close()
	path := filepath.Join(w.home(n), arrivedName)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := folder.WriteFile(w.file(n, definitionSuffix), content, 0o666); err != nil {
		return err
	}
	return os.Remove(path)
}

// moveIn completes a replacement that is [Definition.Replacing].
func (w Warehouse) moveIn(ctx context.Context, n Name, d Definition) error {
	if data := w.Data(n, d); data != w.home(n) {
		if err := folder.Remove(ctx, w.home(n)); err != nil {
			return err
		}
		if err := os.Rename(data, w.home(n)); err != nil {
			return err
		}
	}
	d.Replacing = false
	return w.write(n, d)
}
