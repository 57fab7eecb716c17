package build

import (
	"plugin"
	"sync"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// loaded is the process's plugins, which Go can never unload.
var loaded = struct {
	sync.Mutex
	count   int
	kernels map[string][][]kernel.Func // by key
}{kernels: map[string][][]kernel.Func{}}

// MaxLoaded caps the plugins of one process. Each keeps a little memory for good.
var MaxLoaded = 512

// Loaded returns how many plugins this process has loaded.
func Loaded() int {
	loaded.Lock()
	defer loaded.Unlock()
	return loaded.count
}

// alreadyOpen returns the kernels of the plugin with that key, or nil if it has yet to be opened and still can be.
func alreadyOpen(key string) ([][]kernel.Func, error) { return open(key, "", nil) }

// open returns a plugin's kernels, loading them from path if they are not loaded and it is not empty.
// The file must have been checked: opening one that is damaged, or of another Go version, kills the process.
func open(key, path string, host []*registry.Instance) ([][]kernel.Func, error) {
	loaded.Lock()
	defer loaded.Unlock()
	switch kernels, ok := loaded.kernels[key]; {
	case ok:
		return kernels, nil
	case loaded.count >= MaxLoaded:
		return nil, unavailable("this process has loaded %d plugins, and Go cannot unload one", loaded.count)
	case path == "":
		return nil, nil
	}
	loaded.count++ // one that fails may stay mapped too
	opened, err := plugin.Open(path)
	if err != nil {
		return nil, unavailable("%v", err)
	}
	symbol, _ := opened.Lookup(golang.LinkSymbol)
	link, ok := symbol.(func([]unsafe.Pointer) unsafe.Pointer)
	if !ok {
		return nil, sqlerr.New(sqlerr.Internal, "%s is not a query's plugin", path)
	}
	addresses := make([]unsafe.Pointer, len(host))
	for i, instance := range host {
		addresses[i] = instance.Address()
	}
	loaded.kernels[key] = *(*[][]kernel.Func)(link(addresses))
	return loaded.kernels[key], nil
}
