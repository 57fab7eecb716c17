package build

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
)

// Plugin is the compiled form of some queries, which may have yet to be built.
type Plugin struct {
	// Key is the same for all queries that have the same code.
	Key string

	cache *Cache
	host  Host
	// core names the module that holds its copy of the packages that it inlines, by a hash of source and flags.
	core string
	// code prints it, the first time that it is called.
	code func() (golang.Plugin, error)
}

// coreFiles is the source of every core.
var coreFiles = sync.OnceValues(func() (sourceTree, error) {
	return readSources(Sources.Core, func(importPath string) bool { return slices.Contains(golang.CorePackages, importPath) })
})

var coreDigest = sync.OnceValues(func() (string, error) {
	files, err := coreFiles()
	return files.digest(), err
})

// Plugin returns the plugin of the queries, or why this program can load none.
func (c *Cache) Plugin(queries ...*pipeline.Query) (*Plugin, error) {
	return c.pluginFor(ThisHost(), queries)
}

// coreFor returns the name of the core that plugins have in this cache.
func (c *Cache) coreFor(host Host) (string, error) {
	root, noRoot := c.root()
	source, noSource := coreDigest()
	if err := cmp.Or(host.err, noRoot, noSource); err != nil {
		return "", err
	}
	// The folder counts too: unless paths are trimmed, the same source elsewhere makes another version of a package.
	return "core" + digest(fmt.Appendf(nil, "%q", append(host.settings(), host.version, source, root))), nil
}

func (c *Cache) pluginFor(host Host, queries []*pipeline.Query) (*Plugin, error) {
	core, err := c.coreFor(host)
	if err != nil {
		return nil, err
	}
	p := &Plugin{cache: c, host: host, core: core}
	p.code = sync.OnceValues(func() (golang.Plugin, error) { return golang.NewPlugin(queries...) })
	fingerprint, ok := golang.FingerprintOf(queries...)
	p.Key = knownKey(printedCode{core, fingerprint})
	if ok && p.Key != "" {
		return p, nil
	}
	code, err := p.code()
	if err != nil {
		return nil, err
	}
	p.Key = digest([]byte(core), code.Source, fmt.Append(nil, namesOf(code.Host)))
	if ok {
		noteKey(printedCode{core, fingerprint}, p.Key)
	}
	return p, nil
}

// AtHand returns the kernels of a query if this process has loaded them for one like it, and otherwise nil.
// It prints nothing and reads no file.
func (c *Cache) AtHand(q *pipeline.Query) []kernel.Func {
	if Loaded() == 0 {
		return nil
	}
	core, err := c.coreFor(ThisHost())
	fingerprint, ok := golang.FingerprintOf(q)
	if err != nil || !ok {
		return nil
	}
	kernels, _ := alreadyOpen(knownKey(printedCode{core, fingerprint}))
	if kernels == nil {
		return nil
	}
	return kernels[0]
}

// Check returns why this program could not build a plugin now and load it, if there is a reason.
func (c *Cache) Check(ctx context.Context) error {
	if _, err := c.Plugin(); err != nil {
		return err
	}
	if _, err := alreadyOpen(""); err != nil {
		return err
	}
	if err := c.withScratch(func(string) error { return nil }); err != nil {
		return err
	}
	_, err := ThisHost().toolchain(ctx)
	return err
}

// Cached returns the kernels of each query if the plugin has been built, and otherwise nil. It needs no toolchain.
func (p *Plugin) Cached() ([][]kernel.Func, error) {
	return p.load(func() (string, error) { return p.cache.lookup(p.Key + ".so") })
}

// Build returns the kernels of each query, compiling them unless they are cached.
func (p *Plugin) Build(ctx context.Context) ([][]kernel.Func, error) {
	return p.load(func() (string, error) { return p.obtain(ctx) })
}

func (p *Plugin) obtain(ctx context.Context) (string, error) {
	return p.cache.obtain(p.Key+".so", func(scratch, output string) error { return p.compile(ctx, scratch, output) })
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
		if known, _ := alreadyOpen(alone.Key); known == nil && !slices.Contains(keys, alone.Key) {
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
	flags := append([]string{"-buildmode=plugin", "-ldflags=-s -w", "-gcflags=-dwarf=false"}, p.host.flags...)
	j := job{name: "query" + p.Key, flags: flags}
	if j.env, err = p.host.toolchain(ctx); err != nil {
		return err
	}
	files, err := coreFiles()
	if err != nil {
		return err
	}
	module := "sqlc-go.invalid/" + p.core
	tree := sourceTree{"go.mod": fmt.Appendf(nil, "module %s\n\ngo 1.26\n", module)}
	for name, source := range files {
		if tree[name], err = moveImports(source, module); err != nil {
			return err
		}
	}
	if j.module, err = p.cache.install(p.core, tree); err != nil {
		return err
	}
	code, err := p.code()
	if err != nil {
		return err
	}
	source, err := moveImports(code.Source, module)
	if err != nil {
		return err
	}
	j.files = mainOf(j.name, source)
	return j.run(ctx, scratch, output)
}

func (p *Plugin) load(find func() (path string, err error)) ([][]kernel.Func, error) {
	if kernels, err := alreadyOpen(p.Key); kernels != nil || err != nil {
		return kernels, err
	}
	path, err := find()
	if err != nil || path == "" {
		return nil, err
	}
	code, err := p.code()
	if err != nil {
		return nil, err
	}
	host := make([]*registry.Instance, len(code.Host))
	for i, f := range code.Host {
		host[i] = registry.Find(f.Func.Go, f.TypeArgs)
	}
	return open(p.Key, path, host)
}
