package files_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
)

func TestAKeptVersionIsThatOfAFreshListing(t *testing.T) {
	const tick = 15 * time.Millisecond
	files.TrustStampsAfter(t, tick)
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	anyFolder := func() string { return filepath.Join(dir, fmt.Sprintf("a=%d/b=%d", random.IntN(2), random.IntN(2))) }
	anyFile := func() string { return filepath.Join(anyFolder(), fmt.Sprint(random.IntN(2), ".parquet")) }
	write := func() error { return os.WriteFile(anyFile(), make([]byte, random.IntN(3)), 0o600) }
	makeFolder := func() error { return os.MkdirAll(anyFolder(), 0o700) }
	changes := []func() error{
		write, write, write, makeFolder, makeFolder,
		func() error { return os.Remove(anyFile()) },
		func() error { return os.Rename(anyFile(), anyFile()) },
		func() error { return os.RemoveAll(anyFolder()) },
	}
	versionOf := func(table source.Table) string {
		version, err := table.(source.Versioned).Version(t.Context())
		check(t, err)
		return version
	}
	kept, seen := parquet.Table(dir), map[string]bool{}
	for step := range 100 {
		if changes[random.IntN(len(changes))]() != nil {
			continue // there is no such file or folder
		}
		for _, pause := range []time.Duration{0, tick, 0} {
			time.Sleep(pause)
			want := versionOf(parquet.Table(dir))
			seen[want] = true
			if versionOf(kept) != want {
				t.Fatalf("step %d went unnoticed", step)
			}
		}
	}
	if len(seen) < 10 {
		t.Errorf("only %d versions were compared", len(seen))
	}
}
