package build

import (
	"context"
	"fmt"
	"plugin"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/gen/registry"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Plugin is the compiled form of some queries, which may have yet to be built.
type Plugin struct {
	// Key is the same for all queries that have the same code.
	Key string

	cache *Cache
	core  *core
	code  golang.Plugin
}

// core is a plugin's copy of the packages that it inlines, as a module whose path is a hash of source and flags.
type core struct {
	path  string
	files sourceTree
}

// loaded is the process's plugins, which Go can never unload.
var loaded = struct {
	sync.Mutex
	cores   map[string]*core // by cache folder
	count   int
	kernels map[string][][]kernel.Func
}{cores: map[string]*core{}, kernels: map[string][][]kernel.Func{}}

// MaxLoaded caps the plugins of one process. Each keeps a little memory for good.
var MaxLoaded = 512

func (c *Cache) core() (*core, error) {
	root, err := c.root()
	if err != nil {
		return nil, err
	}
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.cores[root] == nil {
		files, err := readSources(func(importPath string) bool { return slices.Contains(golang.CorePackages, importPath) })
		if err != nil {
			return nil, err
		}
		// The folder counts too: unless paths are trimmed, the same source elsewhere makes another version of a package.
		loaded.cores[root] = &core{"sqlc-go.invalid/core" + files.digest(append(thisHost().identity(), root)...), files}
	}
	return loaded.cores[root], nil
}

// Plugin returns the plugin of the queries, or why this program can load none.
func (c *Cache) Plugin(queries ...*pipeline.Query) (*Plugin, error) {
	if err := thisHost().err; err != nil {
		return nil, err
	}
	core, err := c.core()
	if err != nil {
		return nil, err
	}
	code, err := golang.NewPlugin(queries...)
	parts := [][]byte{[]byte(core.path), code.Source}
	for _, f := range code.Host {
		parts = append(parts, fmt.Append(nil, f.Func.Go.Package, f.Func.Go.Name, f.TypeArgs))
	}
	return &Plugin{digest(parts...), c, core, code}, err
}

// Cached returns the kernels of each query if the plugin has been built, and otherwise nil. It needs no toolchain.
func (p *Plugin) Cached() ([][]kernel.Func, error) {
	return p.load(func() (string, error) { return p.cache.lookup(p.Key + ".so") })
}

// Build returns the kernels of each query, compiling them unless they are cached.
func (p *Plugin) Build(ctx context.Context) ([][]kernel.Func, error) {
	return p.load(func() (string, error) {
		return p.cache.obtain(p.Key+".so", func(scratch, output string) error { return p.compile(ctx, scratch, output) })
	})
}

// Preload builds one plugin for all of the queries, which is far quicker than one for each, and stands in for theirs
// in this process.
func (c *Cache) Preload(ctx context.Context, queries ...*pipeline.Query) error {
	var keys []string
	var distinct []*pipeline.Query
	for _, q := range queries {
		alone, err := c.Plugin(q)
		if err != nil {
			return err
		}
		if known, _ := alone.open(""); known == nil && !slices.Contains(keys, alone.Key) {
			keys, distinct = append(keys, alone.Key), append(distinct, q)
		}
	}
	together, err := c.Plugin(distinct...)
	if err != nil || len(distinct) == 0 {
		return err
	}
	kernels, err := together.Build(ctx)
	loaded.Lock()
	defer loaded.Unlock()
	for i := range kernels {
		loaded.kernels[keys[i]] = kernels[i : i+1]
	}
	return err
}

func (p *Plugin) compile(ctx context.Context, scratch, output string) (err error) {
	j := job{name: "query" + p.Key, flags: append([]string{"-buildmode=plugin", "-ldflags=-s -w"}, thisHost().flags...)}
	if j.env, err = thisHost().toolchain(ctx); err != nil {
		return err
	}
	tree := sourceTree{"go.mod": fmt.Appendf(nil, "module %s\n\ngo 1.26\n", p.core.path)}
	for name, source := range p.core.files {
		if tree[name], err = moveImports(source, p.core.path); err != nil {
			return err
		}
	}
	_, folder, _ := strings.Cut(p.core.path, "/")
	if j.module, err = p.cache.install(folder, tree); err != nil {
		return err
	}
	if j.source, err = moveImports(p.code.Source, p.core.path); err != nil {
		return err
	}
	return j.run(ctx, scratch, output)
}

func (p *Plugin) load(find func() (path string, err error)) ([][]kernel.Func, error) {
	if kernels, err := p.open(""); kernels != nil || err != nil {
		return kernels, err
	}
	path, err := find()
	if err != nil {
		return nil, err
	}
	return p.open(path)
}

// open returns the plugin's kernels, loading them from path if they are not loaded and it is not empty.
func (p *Plugin) open(path string) ([][]kernel.Func, error) {
	loaded.Lock()
	defer loaded.Unlock()
	switch kernels, ok := loaded.kernels[p.Key]; {
	case ok:
		return kernels, nil
	case loaded.count >= MaxLoaded:
		return nil, unavailable("this process has loaded %d plugins, and Go cannot unload one", loaded.count)
	case path == "":
		return nil, nil
	}
	opened, err := plugin.Open(path)
	if err != nil {
		return nil, unavailable("%v", err)
	}
	loaded.count++
	symbol, _ := opened.Lookup(golang.LinkSymbol)
	link, ok := symbol.(func([]unsafe.Pointer) unsafe.Pointer)
	if !ok {
		return nil, sqlerr.New(sqlerr.Internal, "%s is not a query's plugin", path)
	}
	host := make([]unsafe.Pointer, len(p.code.Host))
	for i, f := range p.code.Host {
		host[i] = registry.Find(f.Func.Go, f.TypeArgs).Address()
	}
	loaded.kernels[p.Key] = *(*[][]kernel.Func)(link(host))
	return loaded.kernels[p.Key], nil
}
