package build

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// A delivered plugin is Go's shared object, a label as JSON, the label's length in eight bytes, the SHA-256 of all that,
// and the magic. This much must never change, so that any release can say why it refuses the plugin of another.
const magic = "\nsqlc-go plugin\n"

type label struct {
	Go       string
	Settings []string
	Runtime  string // a digest of its source
	Key      string
	Contents []byte // which only the same runtime can decode
}

// Refused is the class of the error that says why a delivered plugin is not opened.
const Refused sqlerr.Class = "INCOMPATIBLE_PLUGIN"

// Named is a query of a delivered plugin: as it was lowered, or ready to run.
type Named[Q interface{ *pipeline.Query | *exec.Query }] struct {
	Name string
	// Zone is the time zone that the script had set, if any.
	Zone  string
	Query Q
}

func inRuntime(importPath string) bool { return strings.HasPrefix(importPath, gosyntax.Runtime) }

// runtimeDigest is not a sync.OnceValues, whose function every program would link, along with all the source.
var runtimeDigest struct {
	sync.Once
	value string
	err   error
}

func labelFor(h Host) (label, error) {
	runtimeDigest.Do(func() {
		tree, err := readSources(Sources.Whole, inRuntime)
		runtimeDigest.value, runtimeDigest.err = tree.digest(), err
	})
	return label{Go: h.version, Settings: h.settings(), Runtime: runtimeDigest.value}, runtimeDigest.err
}

// Deliver returns the content of a plugin file from which a host can run the queries, with no toolchain.
func (c *Cache) Deliver(ctx context.Context, host Host, queries []Named[*pipeline.Query]) ([]byte, error) {
	var lowered []*pipeline.Query
	for _, q := range queries {
		lowered = append(lowered, q.Query)
	}
	p, err := c.pluginFor(host, lowered)
	if err != nil {
		return nil, err
	}
	l, err := labelFor(host)
	if err != nil {
		return nil, err
	}
	code, err := p.code()
	if err != nil {
		return nil, err
	}
	if l.Contents, err = encodeContents(code.Host, queries); err != nil {
		return nil, err
	}
	path, err := p.obtain(ctx)
	if err != nil {
		return nil, err
	}
	object, err := os.ReadFile(path)
	l.Key = p.Key
	if err != nil {
		return nil, err
	}
	return seal(object, l)
}

func seal(object []byte, l label) ([]byte, error) {
	text, err := json.Marshal(l)
	file := binary.LittleEndian.AppendUint64(slices.Concat(object, text), uint64(len(text)))
	sum := sha256.Sum256(file)
	return slices.Concat(file, sum[:], []byte(magic)), err
}

func unseal(file []byte) (object []byte, l label, _ error) {
	file, marked := bytes.CutSuffix(file, []byte(magic))
	end := len(file) - sha256.Size - 8
	if !marked || end < 0 {
		return nil, l, errors.New("it is cut short, or was not made by sqlc-go build --plugin")
	}
	length := binary.LittleEndian.Uint64(file[end:])
	if sha256.Sum256(file[:end+8]) != [sha256.Size]byte(file[end+8:]) || length > uint64(end) {
		return nil, l, errors.New("it is damaged: its checksum does not match")
	}
	start := end - int(length)
	err := json.Unmarshal(file[start:end], &l)
	return file[:start], l, err
}

// differences says how what a plugin was made for differs from its host, if it does.
func (l label) differences(host label) error {
	var found []string
	if l.Go != host.Go {
		found = append(found, fmt.Sprintf("it was built with %s, and this program with %s", l.Go, host.Go))
	}
	only := func(a, b []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) }), " ")
	}
	if extra := only(l.Settings, host.Settings); extra != "" {
		found = append(found, "only it was built with "+extra)
	}
	if missing := only(host.Settings, l.Settings); missing != "" {
		found = append(found, "only this program was built with "+missing)
	}
	if l.Runtime != host.Runtime {
		found = append(found, fmt.Sprintf("it was made by another version of sqlc-go (runtime %.8s, not %.8s)", l.Runtime, host.Runtime))
	}
	if found == nil {
		return nil
	}
	return errors.New(strings.Join(found, "; "))
}

// Load returns the queries of a delivered plugin. It opens only one that is whole, and was made for such a program as this.
func (c *Cache) Load(path string) ([]Named[*exec.Query], error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot read the plugin")
	}
	queries, err := c.openDelivered(file)
	if fault, ok := errors.AsType[*sqlerr.Error](err); ok {
		return nil, sqlerr.New(Refused, "cannot load %s: %s", path, strings.TrimPrefix(fault.Message, cannotCompile))
	} else if err != nil {
		return nil, sqlerr.New(Refused, "cannot load %s: %v", path, err).
			Suggest("make it with sqlc-go build --plugin --for PROGRAM, of the version of sqlc-go that the program uses")
	}
	return queries, nil
}

func (c *Cache) openDelivered(file []byte) ([]Named[*exec.Query], error) {
	if err := ThisHost().err; err != nil {
		return nil, err
	}
	mine, err := labelFor(ThisHost())
	if err != nil {
		return nil, err
	}
	object, l, err := unseal(file)
	if err == nil {
		err = l.differences(mine)
	}
	if err != nil {
		return nil, err
	}
	return decodeContents(l.Contents, func(host []*registry.Instance) ([][]kernel.Func, error) { return c.openCopy(l.Key, object, host) })
}

// openCopy opens the very bytes that were checked. The file itself might change meanwhile or while it is mapped,
// and Go would take a new plugin at the same path for the old one.
func (c *Cache) openCopy(key string, object []byte, host []*registry.Instance) ([][]kernel.Func, error) {
	if kernels, err := alreadyOpen(key); kernels != nil || err != nil {
		return kernels, err
	}
	dir, err := c.scratch()
	if err != nil {
		if dir, err = os.MkdirTemp("", "sqlc-go-"); err != nil {
			return nil, unavailable("neither the cache folder nor the temporary one is writable: %v", err)
		}
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "plugin.so")
	if err := os.WriteFile(path, object, 0o600); err != nil {
		return nil, unavailable("%v", err)
	}
	return open(key, path, host)
}
