// Package cli is what the sqlc-go command and the binaries that it builds share: their data, parameter and output flags,
// and how they report errors and exit. It links no part of the compiler and no file format.
package cli

import (
	"math"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/output"
)

// Flags holds the shared flags as they were given.
type Flags struct {
	Data, Tables, Params []string
	Options              []string
	TimeZone             string
	Threads              uint
	MemoryLimit          int64
	Format, Output       string
	Timing               bool
}

// AddInput defines the flags that say what a query reads and how it runs.
func (f *Flags) AddInput(set *pflag.FlagSet) {
	set.StringArrayVar(&f.Data, "data", nil, "make each file or folder in `DIR` a table, named without its extension")
	set.StringArrayVar(&f.Tables, "table", nil, "make a file, folder or glob a table, as `NAME=PATH`; the PATH - is standard input")
	f.AddOptions(set)
	set.StringArrayVar(&f.Params, "param", nil, "give :NAME a value, as `NAME=VALUE`, or a slice one element; the first ? is named 1")
	set.StringVar(&f.TimeZone, "time-zone", "", "the session time `ZONE` (default: this machine's)")
	set.UintVar(&f.Threads, "threads", 0, "run on `N` threads (default: one for each core)")
	set.Func("memory-limit", "move rows to disk to stay within `SIZE`, such as 512MiB (default: 60% of what is allowed)",
		func(text string) (err error) {
			f.MemoryLimit, err = memory.ParseSize(text)
			return err
		})
}

// AddOutput defines the flags that say where results go.
func (f *Flags) AddOutput(set *pflag.FlagSet) {
	set.StringVar(&f.Format, "format", "",
		"write results as `FORMAT`: "+strings.Join(output.Names(), ", ")+", or a file format such as parquet (default: by the extension of --output, or table)")
	set.StringVarP(&f.Output, "output", "o", "", "write results to `FILE`, which appears whole or not at all")
	set.BoolVar(&f.Timing, "timing", false, "report how long each statement took, on standard error")
}

// Budget returns the budget of --memory-limit. Since the process does nothing else, it also holds the collector to it.
func (f *Flags) Budget() *memory.Budget {
	const unaccounted = 64 << 20 // readers' buffers, footers, plans and code
	if f.MemoryLimit > 0 {
		debug.SetMemoryLimit(min(f.MemoryLimit+unaccounted, debug.SetMemoryLimit(-1)))
	} else if debug.SetMemoryLimit(-1) == math.MaxInt64 {
		debug.SetMemoryLimit(memory.Default.Limit() / 3 * 4) // 80% of the container or the machine
	}
	return memory.NewBudget(f.MemoryLimit)
}

// Zone returns the session time zone.
func (f *Flags) Zone() (*time.Location, error) {
	if f.TimeZone == "" {
		return datetime.LocalZone(), nil
	}
	zone, err := datetime.Zone(f.TimeZone)
	if err != nil {
		return nil, Usagef("--time-zone: no zone is called %q; try UTC, Europe/Paris or +01:00", f.TimeZone)
	}
	return zone, nil
}

// Pairs splits each argument of a flag at its first equals sign. The form is for the error.
func Pairs(flag, form string, arguments []string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, argument := range arguments {
		name, text, err := cutPair(flag, form, argument)
		if err != nil {
			return nil, err
		}
		if _, taken := pairs[name]; taken {
			return nil, Usagef("%s gives %q twice", flag, name)
		}
		pairs[name] = text
	}
	return pairs, nil
}

func cutPair(flag, form, argument string) (name, text string, _ error) {
	name, text, ok := strings.Cut(argument, "=")
	if !ok || name == "" {
		return "", "", Usagef("%s takes %s, not %q", flag, form, argument)
	}
	return name, text, nil
}
