package files

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// TestAKeptListingIsAFreshOne has enough partitions for a walk to share them out.
func TestAKeptListingIsAFreshOne(t *testing.T) {
	const tick, partitions = 15 * time.Millisecond, 100
	TrustStampsAfter(t, tick)
	dir, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	if !stampsFolders(dir) {
		t.Skip("no listing is kept on this file system")
	}
	fileIn := func(partition int) string {
		return filepath.Join(dir, fmt.Sprint("p=", partition), fmt.Sprint(random.IntN(2), ".csv"))
	}
	write := func(name string) error {
		_ = os.Mkdir(filepath.Dir(name), 0o700) // it may be there
		return os.WriteFile(name, make([]byte, 1+random.IntN(3)), 0o600)
	}
	for partition := range partitions {
		if err := write(fileIn(partition)); err != nil {
			t.Fatal(err)
		}
	}
	changes := []func(name string) error{write, os.Remove, func(name string) error { return os.RemoveAll(filepath.Dir(name)) }}
	layout, kept, spared := &folders{location: At(dir)}, new(listings), 0
	for step := range 30 {
		_ = changes[step%len(changes)](fileIn(random.IntN(partitions))) // there may be no such file
		for _, pause := range []time.Duration{0, tick, 0} {
			time.Sleep(pause)
			before := kept.witnessed.Load()
			got, err := layout.List(t.Context(), ListRequest{ForPlanning: random.IntN(2) == 0, kept: kept})
			// A file system that is not the system's own is walked by one goroutine.
			want, wantErr := In(os.DirFS(dir), ".").List(t.Context())
			isLike := func(a, b File) bool { return a.within == b.within && a.Size == b.Size && a.Modified.Equal(b.Modified) }
			if err != nil || wantErr != nil || !slices.EqualFunc(got.Files, want, isLike) {
				t.Fatalf("step %d: got %d files and %v, want %d and %v", step, len(got.Files), err, len(want), wantErr)
			}
			if before != nil && kept.witnessed.Load() == before {
				spared++
			}
		}
	}
	if spared < 10 {
		t.Errorf("only %d listings were spared", spared)
	}
}

func TestAnOldPassConfirmsOnlyItsLike(t *testing.T) {
	for _, c := range []struct {
		listings     []string
		files, lists int
	}{
		{[]string{"a/1 a/x", "a/1 a/x"}, 2, 2},
		// A fresh pass would let another program's file in at once, though an overwrite may be removing it.
		{[]string{"a/1 a/x", "a/1 a/x b/y", "a/2"}, 1, 4},
	} {
		list, lists := scripted(c.listings...), 0
		found, err := settle(t.Context(), func(ctx context.Context) (pass, error) {
			found, err := list(ctx)
			lists++
			found.isOld = lists == 1
			return found, err
		})
		if err != nil || len(found) != c.files || lists != c.lists {
			t.Errorf("%q: got %d files after %d listings, %v", c.listings, len(found), lists, err)
		}
	}
}
