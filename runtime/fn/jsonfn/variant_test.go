package jsonfn

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func TestATypedPartIsNotCopied(t *testing.T) {
	v, err := json.ParseVariant(`{"user":{"name":"Ada Lovelace","ids":[7,2.5]}}`)
	if err != nil {
		t.Fatal(err)
	}
	cx := new(fn.Context)
	for _, c := range []struct {
		path string
		as   *types.Type
		made int // the bytes of the result, which for a string are those in the variant
	}{
		{"$.user.name", types.String, 0},
		{"$.user.ids[0]", types.BigInt, 8},
	} {
		allocations := testing.AllocsPerRun(10, func() {
			cx.Reset()
			if _, found, err := CastVariantPart(cx, c.as, v, c.path, false); !found || err != nil {
				t.Fatalf("%s: %v, %v", c.path, found, err)
			}
		})
		if allocations > 0 || cx.Made() != c.made {
			t.Errorf("%s took %v allocations and %d bytes of the arena", c.path, allocations, cx.Made())
		}
	}
}

func TestSchemaOfObjectsUsedAsMapsTakesLinearWork(t *testing.T) {
	const objects, mostBytesEach = 4000, 4000
	var texts []string
	for i := range objects {
		texts = append(texts, fmt.Sprintf(`{"k%d":1}`, i))
	}
	v, err := json.ParseVariant("[" + strings.Join(texts, ",") + "]")
	if err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	schema, err := SchemaOfVariant(new(fn.Context), v)
	runtime.ReadMemStats(&after)
	if fields := strings.Count(schema, "BIGINT"); err != nil || fields != objects {
		t.Fatalf("%d fields, %v", fields, err)
	}
	if each := (after.TotalAlloc - before.TotalAlloc) / objects; each > mostBytesEach {
		t.Errorf("%d bytes were allocated for each object", each)
	}
}
