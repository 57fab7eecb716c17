package sqlerr

import (
	"context"
	"errors"
	"runtime"
	"testing"
)

func TestWorkThatNeverLooksAtItsContextIsAbandoned(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	reason := errors.New("no longer wanted")
	_, err := Abandonable(ctx, func() (int, error) {
		cancel(reason)
		<-t.Context().Done()
		return 1, nil
	})
	if !errors.Is(err, reason) {
		t.Errorf("got %v", err)
	}
}

func TestAbandonableWorkCannotEndItsCaller(t *testing.T) {
	for _, end := range []func(){func() { panic("a fault") }, runtime.Goexit} {
		_, err := Abandonable(t.Context(), func() (int, error) {
			end()
			return 1, nil
		})
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Class != Internal {
			t.Errorf("got %v", err)
		}
	}
}
