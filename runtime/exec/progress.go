package exec

import (
	"context"
	"sync"
)

// Progress is how far a run has come. A pipeline's splits are known only once it starts, so there is no share of the whole.
type Progress struct {
	Stage, Stages int // Stage counts from 1, and is 0 before a run starts
	Done, Splits  int // of that stage
}

// Meter follows the runs of one statement. The zero value is ready, and it may be read while they go on.
type Meter struct {
	mu  sync.Mutex
	now Progress
}

type meterKey struct{}

// WithMeter returns a context whose runs report to m.
func WithMeter(ctx context.Context, m *Meter) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

func meterOf(ctx context.Context) *Meter {
	m, _ := ctx.Value(meterKey{}).(*Meter)
	return m
}

// Read returns the progress of the latest run.
func (m *Meter) Read() Progress {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now
}

// ReportProgress tells the context's meter, if it has one, how far work has come that is done elsewhere.
func ReportProgress(ctx context.Context, now Progress) {
	meterOf(ctx).update(func(p *Progress) { *p = now })
}

func (m *Meter) startStage(at, stages int) {
	m.update(func(p *Progress) { *p = Progress{Stage: at + 1, Stages: stages} })
}

func (m *Meter) expect(splits int) { m.update(func(p *Progress) { p.Splits += splits }) }

// finishSplit never counts beyond the splits, since a scan may start a run of its own.
func (m *Meter) finishSplit() { m.update(func(p *Progress) { p.Done = min(p.Done+1, p.Splits) }) }

func (m *Meter) update(change func(*Progress)) {
	if m != nil {
		m.mu.Lock()
		change(&m.now)
		m.mu.Unlock()
	}
}
