package files

import (
	"context"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

type table struct {
	source.Definition
	kind     string
	format   Format
	location Location
}

func (k Kind) open(location Location, d source.Definition) source.Table {
	format, err := k.New(d)
	if err != nil {
		return source.Failed(err)
	}
	return &table{d, k.Name, format, location}
}

func (t *table) Address() (source.Address, bool) {
	return source.Address{Format: t.kind, Definition: t.Definition}, t.location.Shared()
}

func (t *table) Schema(ctx context.Context) ([]types.Field, error) {
	if t.Definition.Schema != nil {
		return t.Definition.Schema, nil
	}
	found, err := t.location.List(ctx)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "%s holds no files to take columns from", t.location)
	}
	return t.format.Schema(ctx, found)
}

func (t *table) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	found, err := t.location.List(ctx)
	if err != nil {
		return nil, err
	}
	return t.format.Scan(ctx, Data{found, t.Definition.Schema}, request)
}

func (t *table) Statistics(ctx context.Context) (source.Statistics, error) {
	found, err := t.location.List(ctx)
	if measured, ok := t.format.(Measured); ok && err == nil {
		return measured.Statistics(ctx, Data{found, t.Definition.Schema})
	}
	return source.Statistics{}, err
}
