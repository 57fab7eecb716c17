package build

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// contents is what a delivered plugin holds besides its kernels.
type contents struct {
	Host    []function
	Queries []storedQuery
	Sources []sqlerr.Source
}

// function names an instance of a built-in function.
type function struct {
	Package, Name string
	TypeArgs      ir.TypeArgs
}

type storedQuery struct {
	Name, Zone string
	Program    program.Program
	Aggregates []function
	// Sources has the index of each site's source, or -1. Left in the sites, the SQL would be stored once for each.
	Sources []int
}

// programNodes has a value of each type that a program holds in an interface.
var programNodes = []any{
	program.Run{}, program.Repeat{},
	program.Buffer{}, program.JoinTable{}, program.GroupTable{}, program.Sorter{}, program.Counter{},
	program.Scan{}, program.Values{}, program.Range{}, program.Read{}, program.Window{},
	program.Compute{}, program.Lanewise{}, program.Select{}, program.Probe{}, program.Unnest{}, program.Group{}, program.Merge{},
	program.Append{}, program.Limit{}, program.Feed{}, program.Emit{}, program.Count{},
}

var registerNodes = sync.OnceFunc(func() {
	for _, node := range programNodes {
		gob.Register(node)
	}
})

func namesOf(instances []pipeline.Instance) (names []function) {
	for _, instance := range instances {
		names = append(names, function{instance.Func.Go.Package, instance.Func.Go.Name, instance.TypeArgs})
	}
	return names
}

func instancesOf(names []function) (instances []*registry.Instance, _ error) {
	for _, f := range names {
		instance := registry.FindByName(f.Package, f.Name, f.TypeArgs)
		if instance == nil {
			return nil, fmt.Errorf("it calls %s.%s, which this program does not have", f.Package, f.Name)
		}
		instances = append(instances, instance)
	}
	return instances, nil
}

func encodeContents(host []pipeline.Instance, queries []Named[*pipeline.Query]) ([]byte, error) {
	c := contents{Host: namesOf(host)}
	for _, q := range queries {
		if len(q.Query.Closures) > 0 {
			return nil, sqlerr.New("UNSUPPORTED_FEATURE", "the Go function %s exists only in this process", q.Query.Closures[0].Name)
		}
		stored := storedQuery{Name: q.Name, Zone: q.Zone, Program: *q.Query.Program, Aggregates: namesOf(q.Query.Aggregates)}
		stored.Program.Sites = slices.Clone(stored.Program.Sites)
		for i, site := range stored.Program.Sites {
			stored.Sources, stored.Program.Sites[i].Source = append(stored.Sources, c.indexOf(site.Source)), nil
		}
		c.Queries = append(c.Queries, stored)
	}
	registerNodes()
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(c); err != nil {
		return nil, sqlerr.Wrap(err, sqlerr.Internal, "cannot store the queries")
	}
	return encoded.Bytes(), nil
}

func (c *contents) indexOf(source *sqlerr.Source) int {
	if source == nil {
		return -1
	}
	if !slices.Contains(c.Sources, *source) {
		c.Sources = append(c.Sources, *source)
	}
	return slices.Index(c.Sources, *source)
}

// decodeContents returns the queries, with the kernels that link gives for the host's functions.
func decodeContents(encoded []byte, link func([]*registry.Instance) ([][]kernel.Func, error)) ([]Named[*exec.Query], error) {
	registerNodes()
	var c contents
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&c); err != nil {
		return nil, err
	}
	host, err := instancesOf(c.Host)
	if err != nil {
		return nil, err
	}
	kernels, err := link(host)
	if err != nil {
		return nil, err
	}
	queries := make([]Named[*exec.Query], len(c.Queries))
	for i, stored := range c.Queries {
		queries[i] = Named[*exec.Query]{Name: stored.Name, Zone: stored.Zone}
		if queries[i].Query, err = stored.query(c.Sources, kernels[i]); err != nil {
			return nil, err
		}
	}
	return queries, nil
}

func (s storedQuery) query(sources []sqlerr.Source, kernels []kernel.Func) (*exec.Query, error) {
	for i, at := range s.Sources {
		if at >= 0 {
			s.Program.Sites[i].Source = &sources[at]
		}
	}
	instances, err := instancesOf(s.Aggregates)
	aggregates := make([]func() kernel.Accumulators, len(instances))
	for i, instance := range instances {
		aggregates[i] = instance.Accumulators
	}
	return exec.NewQuery(&s.Program, kernels, aggregates), err
}
