package coordinator

import (
	"fmt"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/ir"
)

// Report tells of a task that has ended. One that is repeated is told of again.
type Report struct {
	Step int
	Sent int64 // bytes
	Took time.Duration
}

// Cost is what the tasks of a step have done between them.
type Cost struct {
	Stage  int
	Sample bool
	Tasks  int
	Sent   int64
	Took   time.Duration
}

// Costs are those of a query's steps.
type Costs []Cost

func (costs Costs) String() string {
	var text strings.Builder
	for _, c := range costs {
		fmt.Fprintf(&text, "stage %d%s: %d task%s, %.1f ms in all, %s sent\n", c.Stage+1, ir.If(c.Sample, " (sample)"),
			c.Tasks, ir.If(c.Tasks != 1, "s"), c.Took.Seconds()*1000, memory.FormatSize(c.Sent))
	}
	return text.String()
}
