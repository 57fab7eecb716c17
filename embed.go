package sqlcgo

import (
	"embed"

	"github.com/sqlc-go/sqlc-go/internal/backend/build"
)

//go:generate go run ./internal/apiversion
//go:generate go run ./internal/enumnames

// module is what generated code is compiled against, so that compiling needs no checkout. Only the module's root
// can embed its go.mod.
//
//go:embed go.mod go.sum runtime internal/base internal/host
var module embed.FS

func init() { build.Module = module }
