package files

import (
	"context"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Search implements [source.Searcher]. It only adds to an error, and so reports none of its own.
func (t *table) Search(ctx context.Context, request source.Request, text string) string {
	if !t.kind.Lines {
		return ""
	}
	scan, err := t.Scan(ctx, request)
	if err != nil {
		return ""
	}
	defer scan.Close()
	reader := scan.NewReader()
	defer reader.Close()
	for split := range scan.Splits() {
		if reader.Open(split) != nil {
			return ""
		}
		if place, err := searchSplit(reader, request.Columns, text); place != "" || err != nil {
			return place
		}
	}
	return ""
}

func searchSplit(reader source.Reader, columns []types.Field, text string) (string, error) {
	loaded := vector.New(types.String)
	for {
		n, err := reader.Next()
		if n == 0 || err != nil {
			return "", err
		}
		for column, field := range columns {
			if field.Type.Kind != types.StringKind {
				continue
			}
			if err := reader.Load(column, vector.First(n), loaded); err != nil {
				return "", err
			}
			for _, row := range vector.First(n) {
				if c := loaded.Cell(row); !c.Null && string(c.V) == text {
					address := uintptr(unsafe.Pointer(unsafe.StringData(string(c.V))))
					if place := source.Locate(reader, text, address); place != "" {
						return place, nil
					}
				}
			}
		}
	}
}

func (r *partitionedReader) Locate(text string, address uintptr) string {
	return source.Locate(r.Reader, text, address)
}
