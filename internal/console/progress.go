package console

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/output"
)

const (
	barDelay    = time.Second
	barInterval = 100 * time.Millisecond
	barWidth    = 30
)

// ShowProgress draws a bar on standard error, if that is a terminal, once the work under the returned context has
// taken a while. Call hide, as often as need be, before anything else is printed.
func ShowProgress(ctx context.Context) (_ context.Context, hide func()) {
	if !canRedraw(os.Stderr) {
		return ctx, func() {}
	}
	meter, stop := &exec.Meter{}, make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { draw(meter, stop) })
	return exec.WithMeter(ctx, meter), sync.OnceFunc(func() {
		close(stop)
		drawing.Wait()
	})
}

func draw(meter *exec.Meter, stop <-chan struct{}) {
	const eraseRest = "\x1b[K"
	start, erase := time.Now(), ""
	for wait := barDelay; ; wait = barInterval {
		select {
		case <-stop:
			fmt.Fprint(os.Stderr, erase)
			return
		case <-time.After(wait):
			// The margin keeps an echoed ^C from wrapping the line.
			fmt.Fprint(os.Stderr, "\r"+output.Cut(bar(meter.Read(), time.Since(start)), Width(os.Stderr)-4)+eraseRest)
			erase = "\r" + eraseRest
		}
	}
}

func bar(p exec.Progress, elapsed time.Duration) string {
	clock := fmt.Sprintf("%.1f s", elapsed.Seconds())
	if p.Stage == 0 {
		return clock
	}
	share := float64(p.Done) / float64(max(p.Splits, 1))
	filled := strings.Repeat("=", int(share*barWidth))
	return fmt.Sprintf("%s  stage %d of %d %3d%% [%-*s]", clock, p.Stage, p.Stages, int(share*100), barWidth, filled)
}
