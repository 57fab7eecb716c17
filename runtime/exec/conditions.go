package exec

import (
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// request is what a scan asks of its table in this run, apart from the ranges of its keys.
func (s *scheduler) request(scan program.Scan) (source.Request, error) {
	request := requestOf(s.Program, scan, s.Args, s.Settings)
	request.Zone = s.storageZone
	if len(scan.Conditions) == 0 {
		return request, nil
	}
	var testing sync.Mutex
	for _, condition := range scan.Conditions {
		steps, err := (&flow{scheduler: s}).fed(condition.Pipeline)
		if err != nil {
			return request, err
		}
		mayHold := func(values []value.Cell) bool {
			testing.Lock()
			defer testing.Unlock()
			// After an error the partition stays. Its rows are tested again, and fail in their own time.
			holds, err := s.computeOne(steps, values, condition.Slot)
			return err != nil || !holds.Null && value.Unpack[bool](holds.V)
		}
		request.Conditions = append(request.Conditions, source.Condition{Columns: condition.Columns, MayHold: mayHold})
	}
	return request, nil
}
