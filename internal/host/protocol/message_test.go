package protocol

import (
	"bytes"
	"errors"
	"io/fs"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

func TestARequestArrives(t *testing.T) {
	data, err := Marshal([]string{"a", "b"})
	if err != nil {
		t.Fatal(err)
	}
	var sent bytes.Buffer
	if err := errors.Join(Frame{Request, 7, data}.Write(&sent), Frame{Block, 7, data}.Write(&sent)); err != nil {
		t.Fatal(err)
	}
	request, number, err := ReadRequest[[]string](&sent)
	if err != nil || number != 7 || len(request) != 2 {
		t.Errorf("got request %d, %q: %v", number, request, err)
	}
	if _, _, err := ReadRequest[[]string](&sent); err == nil {
		t.Error("a block was taken for a request")
	}
}

func TestAFailureKeepsItsClassAndText(t *testing.T) {
	sent := sqlerr.Wrap(&fs.PathError{Op: "open", Path: "x", Err: fs.ErrNotExist}, "FAILED_READ_FILE", "cannot read")
	last, err := LastFrame(sent)
	if err != nil || last.Kind != Failure {
		t.Fatalf("got a frame of the kind %c: %v", last.Kind, err)
	}
	if got := last.Err(); got.Error() != sent.Error() {
		t.Errorf("got %v, want %v", got, sent)
	}
}
