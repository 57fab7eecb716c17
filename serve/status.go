package serve

import (
	"crypto/rand"
	"fmt"
	"strings"

	hive "github.com/beltran/gohive/hiveserver"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

var (
	errNoSession   = sqlerr.New("INVALID_HANDLE.SESSION_NOT_FOUND", "this connection has no such session")
	errNoOperation = sqlerr.New("INVALID_HANDLE.OPERATION_NOT_FOUND", "this connection has no such statement")
	errAbandoned   = sqlerr.New("INVALID_HANDLE.OPERATION_ABANDONED", "the statement was ended, since its client left it alone for too long")
	errEvicted     = sqlerr.New(memory.Exceeded, "the statement was ended, since another client needed the memory that it held").
			Suggest("fetch its rows sooner, or run fewer at once")
	errCancelled = sqlerr.New("OPERATION_CANCELED", "the statement was cancelled")
	errTimedOut  = sqlerr.New("OPERATION_CANCELED", "the statement took longer than its time-out")
	errStopping  = sqlerr.New("OPERATION_CANCELED", "the server is stopping")
)

func errTooMany(what string, limit int) error {
	return sqlerr.New("TOO_MANY_OPEN_HANDLES", "a connection may have %d %s open; close some", limit, what)
}

func errUnsupported(what string) error {
	return sqlerr.New("UNSUPPORTED_FEATURE", "the server does not support %s", what)
}

// statementName is what errors call the text that a client has sent.
const statementName = "<statement>"

// statusOf returns what a client is told of an error, which may be nil. It quotes no SQL but that of clients.
func statusOf(err error) *hive.TStatus {
	if err == nil {
		return &hive.TStatus{StatusCode: hive.TStatusCode_SUCCESS_STATUS}
	}
	fault := *sqlerr.From(err, sqlerr.Internal)
	message, state := sqlerr.Printable(fmt.Sprintf("[%s] %s", fault.Class, fault.Message)), fault.Class.SQLState()
	if state != "" {
		message += ". SQLSTATE: " + state
	}
	if source := fault.Span.Source; source != nil && source.Name == statementName {
		line, column := fault.Span.Position()
		message += fmt.Sprintf(" (line %d, position %d)", line, column)
	} else {
		fault.Span = sqlerr.Span{}
	}
	if _, excerpt, ok := strings.Cut(fault.Report(), "\n"); ok {
		message += "\n" + excerpt
	}
	return &hive.TStatus{StatusCode: hive.TStatusCode_ERROR_STATUS, SqlState: &state, ErrorCode: new(int32), ErrorMessage: &message}
}

// handleKey is both parts of a handle.
type handleKey struct{ guid, secret string }

func keyOf(id *hive.THandleIdentifier) handleKey {
	return handleKey{string(id.GUID), string(id.Secret)}
}

func newHandle() *hive.THandleIdentifier {
	random := make([]byte, 32)
	rand.Read(random)
	return &hive.THandleIdentifier{GUID: random[:16], Secret: random[16:]}
}
