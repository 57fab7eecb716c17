package serve

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	hive "github.com/beltran/gohive/hiveserver"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/fn/misc"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// The versions of the protocol in which results go by column.
const (
	oldestProtocol = hive.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6
	newestProtocol = hive.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V10
)

// guest is a client's session: a guest of the server's session.
type guest struct {
	*engine.Engine
	key handleKey
}

// run carries out a statement that was not parsed from text.
func (s *guest) run(ctx context.Context, node syntax.Statement) (*backend.Result, error) {
	statement := s.Step(sqlerr.Span{})
	statement.Syntax = node
	return statement.Run(ctx)
}

// configure applies what a client opens its session with. A JDBC URL gives the database, and settings after ? and #.
func (s *guest) configure(ctx context.Context, configuration map[string]string) (err error) {
	for _, key := range slices.Sorted(maps.Keys(configuration)) {
		if key != "use:database" {
			_, err = s.run(ctx, &syntax.Set{Key: strings.TrimPrefix(key, "set:"), Value: configuration[key], HasValue: true})
		} else if configuration[key] != "" {
			_, err = s.run(ctx, &syntax.Use{Database: &syntax.Name{Parts: []string{configuration[key]}}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *connection) session(handle *hive.TSessionHandle) (*guest, error) {
	if s := c.sessions[keyOf(handle.SessionId)]; s != nil {
		return s, nil
	}
	return nil, errNoSession
}

func (c *connection) OpenSession(ctx context.Context, req *hive.TOpenSessionReq) (*hive.TOpenSessionResp, error) {
	handle, err := c.openSession(ctx, req)
	return &hive.TOpenSessionResp{
		Status: statusOf(err), SessionHandle: handle, ServerProtocolVersion: min(req.ClientProtocol, newestProtocol),
		Configuration: map[string]string{"hive.server2.thrift.resultset.default.fetch.size": strconv.Itoa(defaultPageRows)},
	}, nil
}

func (c *connection) openSession(ctx context.Context, req *hive.TOpenSessionReq) (*hive.TSessionHandle, error) {
	switch {
	case req.ClientProtocol < oldestProtocol:
		return nil, errUnsupported("clients from before Hive 0.13")
	case len(c.sessions) == maxSessions:
		return nil, errTooMany("sessions", maxSessions)
	}
	id := newHandle()
	s := &guest{c.server.host.Guest(c.user, c.server.config.Allow), keyOf(id)}
	if err := s.configure(ctx, req.Configuration); err != nil {
		return nil, err
	}
	c.sessions[s.key] = s
	return &hive.TSessionHandle{SessionId: id}, nil
}

func (c *connection) CloseSession(ctx context.Context, req *hive.TCloseSessionReq) (*hive.TCloseSessionResp, error) {
	s, err := c.session(req.SessionHandle)
	if err == nil {
		c.closeSession(ctx, s)
	}
	return &hive.TCloseSessionResp{Status: statusOf(err)}, nil
}

func (c *connection) closeSession(ctx context.Context, s *guest) {
	for _, op := range c.operations {
		if op.session == s {
			c.closeOperation(op)
		}
	}
	s.Close(ctx)
	delete(c.sessions, s.key)
}

// GetInfo gives Spark's name, by which tools choose their dialect.
func (c *connection) GetInfo(_ context.Context, req *hive.TGetInfoReq) (*hive.TGetInfoResp, error) {
	var text string
	_, err := c.session(req.SessionHandle)
	switch req.InfoType {
	case hive.TGetInfoType_CLI_SERVER_NAME, hive.TGetInfoType_CLI_DBMS_NAME:
		text = "Spark SQL"
	case hive.TGetInfoType_CLI_DBMS_VER:
		text, _, _ = strings.Cut(misc.Version(), " ")
	case hive.TGetInfoType_CLI_ODBC_KEYWORDS: // no word is reserved
	case hive.TGetInfoType_CLI_MAX_COLUMN_NAME_LEN, hive.TGetInfoType_CLI_MAX_SCHEMA_NAME_LEN, hive.TGetInfoType_CLI_MAX_TABLE_NAME_LEN:
		return &hive.TGetInfoResp{Status: statusOf(err), InfoValue: &hive.TGetInfoValue{LenValue: new(int64)}}, nil // no limit
	default:
		err = errUnsupported(req.InfoType.String())
	}
	return &hive.TGetInfoResp{Status: statusOf(err), InfoValue: &hive.TGetInfoValue{StringValue: &text}}, nil
}

// SetClientInfo is told the name of the client's program, for which the server has no use.
func (c *connection) SetClientInfo(_ context.Context, req *hive.TSetClientInfoReq) (*hive.TSetClientInfoResp, error) {
	_, err := c.session(req.SessionHandle)
	return &hive.TSetClientInfoResp{Status: statusOf(err)}, nil
}

var errNoTokens = errUnsupported("delegation tokens")

func (*connection) GetDelegationToken(context.Context, *hive.TGetDelegationTokenReq) (*hive.TGetDelegationTokenResp, error) {
	return &hive.TGetDelegationTokenResp{Status: statusOf(errNoTokens)}, nil
}

func (*connection) CancelDelegationToken(context.Context, *hive.TCancelDelegationTokenReq) (*hive.TCancelDelegationTokenResp, error) {
	return &hive.TCancelDelegationTokenResp{Status: statusOf(errNoTokens)}, nil
}

func (*connection) RenewDelegationToken(context.Context, *hive.TRenewDelegationTokenReq) (*hive.TRenewDelegationTokenResp, error) {
	return &hive.TRenewDelegationTokenResp{Status: statusOf(errNoTokens)}, nil
}
