package cast

import (
	"github.com/sqlc-go/sqlc-go/internal/base/floattext"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// AppendFloat appends v as Java prints it: 1.0, 0.001, 1.0E7, -Infinity, NaN.
func AppendFloat[T value.Float](buf []byte, v T) []byte { return floattext.Append(buf, v) }
