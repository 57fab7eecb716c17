package model_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"golang.org/x/sync/errgroup"
)

var (
	seed       = flag.Uint64("seed", 1, "decides the operations, though not how they interleave")
	operations = flag.Int("operations", 160, "how many to run on each table")
)

const (
	clients = 4
	// A round ends with every client at rest, which keeps each history short enough to check.
	operationsPerRound = 10
	// One operation in so many is killed, if it lasts until the moment that is picked.
	killOneIn = 6
	// hang is how long any other may take.
	hang = 2 * time.Minute
)

var (
	onFiles     = []kind{read, read, read, read, insert, insert, insert, insert, overwrite, overwriteOne, overwriteDynamic, overwriteKeeping}
	inWarehouse = slices.Concat(onFiles, onFiles, []kind{truncate, create, create, replace, replace, replace, replace, replaceKeeping, replaceKeeping, replaceKeeping, drop})
)

func TestWarehouse(t *testing.T) {
	for name, standIn := range map[string]string{"exchanging folders": ".", "by commit records": "t"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s := newSearch(t, inWarehouse, place{Warehouse: dir, StandIn: filepath.Join(dir, standIn)}, nil)
			s.run(state{})
			s.alone(operation{kind: drop})
			if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
				if name != "." {
					t.Errorf("%s is left after the table was dropped", name)
				}
				return err
			}); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestS3(t *testing.T) {
	s := newSearch(t, onFiles, place{Location: "s3://" + bucket + "/t"}, newServer(t))
	s.run(state{exists: true})
}

// search runs random operations on one table.
type search struct {
	*testing.T
	kinds   []kind
	clients []*client
	random  []*rand.Rand
	clock   atomic.Int64
	usual   atomic.Int64 // how long a write has lately taken
	ends    map[string]int
}

func newSearch(t *testing.T, kinds []kind, at place, server *server) *search {
	s := &search{T: t, kinds: kinds, ends: map[string]int{}}
	for i := range uint64(clients) {
		c := &client{place: at, server: server}
		t.Cleanup(c.kill)
		s.clients, s.random = append(s.clients, c), append(s.random, rand.New(rand.NewPCG(*seed, i)))
	}
	return s
}

func (s *search) run(table state) {
	if table.exists {
		s.alone(operation{kind: overwrite})
	}
	for done := 0; done < *operations; done += clients * operationsPerRound {
		history := s.round(done)
		last := s.alone(operation{kind: read})
		history = append(history, last)
		if !porcupine.CheckOperations(modelFrom(table), history) {
			s.Fatalf("no order of these operations explains them, from %v:\n%s", table, describe(history))
		}
		seen := last.Output.(outcome)
		table = state{exists: seen.Class == "", rows: sorted(seen.Rows)}
	}
	for _, end := range slices.Sorted(maps.Keys(s.ends)) {
		s.Logf("%6d %s", s.ends[end], end)
	}
	if lost := s.ends["lost a race"]; lost > *operations/3 {
		s.Errorf("%d operations gave way to others, so too few were checked", lost)
	}
}

func (s *search) round(first int) (history []porcupine.Operation) {
	histories := make([][]porcupine.Operation, clients)
	var group errgroup.Group
	for i, random := range s.random {
		group.Go(func() error {
			for n := range operationsPerRound {
				o, patience := s.pick(random, 1+first+i*operationsPerRound+n), hang
				if moment := random.Float64(); random.IntN(killOneIn) == 0 && o.kind != read {
					patience = time.Duration(moment * float64(s.usual.Load()))
				}
				done, err := s.do(i, o, patience)
				if err != nil {
					return err
				}
				histories[i] = append(histories[i], done)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		s.Fatal(err)
	}
	history = slices.Concat(histories...)
	for _, done := range history {
		s.ends[endOf(done)]++
	}
	return history
}

func (s *search) pick(random *rand.Rand, id int) operation {
	o := operation{kind: s.kinds[random.IntN(len(s.kinds))], partition: random.IntN(partitions), layout: max(0, random.IntN(len(layouts)+2)-2)}
	for p := range partitions {
		takesRows := o.kind != read && o.kind != truncate && (o.kind != overwriteOne || p == o.partition)
		if takesRows && random.IntN(3) > 0 {
			o.rows = append(o.rows, row{id, p})
		}
	}
	return o
}

func (s *search) do(client int, o operation, patience time.Duration) (porcupine.Operation, error) {
	c := s.clients[client]
	if c.process == nil {
		if err := c.start(); err != nil {
			return porcupine.Operation{}, err
		}
	}
	call, start := s.clock.Add(1), time.Now()
	got, err := c.do(o, patience)
	if got.killed && patience == hang {
		err = fmt.Errorf("%s did not end", o.sql())
	}
	if got.Class == "" && !got.killed && o.kind != read {
		s.usual.Store(int64(time.Since(start)))
	}
	return porcupine.Operation{ClientId: client, Input: o, Call: call, Output: got, Return: s.clock.Add(1)}, err
}

// alone runs an operation while no other does, so it has no race to lose.
func (s *search) alone(o operation) porcupine.Operation {
	done, err := s.do(0, o, hang)
	if err != nil {
		s.Fatal(err)
	}
	if got := done.Output.(outcome); got.Class != "" && got.Class != "TABLE_OR_VIEW_NOT_FOUND" {
		s.Fatalf("%s failed by itself: %s", o.sql(), got.Error)
	}
	return done
}

func endOf(done porcupine.Operation) string {
	switch got := done.Output.(outcome); {
	case got.killed:
		return "killed"
	case got.lostRace():
		return "lost a race"
	case got.Class != "":
		return "refused"
	default:
		return "done: " + string(done.Input.(operation).kind)
	}
}

func describe(history []porcupine.Operation) string {
	slices.SortFunc(history, func(a, b porcupine.Operation) int { return int(a.Call - b.Call) })
	var text strings.Builder
	for _, done := range history {
		fmt.Fprintf(&text, "%d to %d, client %d: %+v gave %+v\n", done.Call, done.Return, done.ClientId, done.Input, done.Output)
	}
	return text.String()
}
