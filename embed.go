package sqlcgo

import (
	"embed"
	"io/fs"

	"github.com/sqlc-go/sqlc-go/internal/backend/build"
)

//go:generate go run ./internal/apiversion
//go:generate go run ./internal/enumnames

// Generated code is compiled against these, so that compiling needs no checkout. Only the module's root can embed its go.mod.
var (
	//go:embed go.mod go.sum runtime internal/base internal/host
	wholeSource embed.FS
	//go:embed runtime/types runtime/decimal runtime/value runtime/sqlerr runtime/vector runtime/kernel
	//go:embed runtime/fn/*.go runtime/fn/op runtime/fn/agg
	coreSource embed.FS
)

type embeddedSources struct{}

func (embeddedSources) Whole() fs.FS { return wholeSource }
func (embeddedSources) Core() fs.FS  { return coreSource }

func init() { build.Module = embeddedSources{} }
