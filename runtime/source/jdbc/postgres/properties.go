package postgres

import (
	"context"
	"database/sql/driver"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
)

// tuning are the properties that change no row that Spark reads or writes through the JDBC driver.
var tuning = []string{
	"reWriteBatchedInserts", "stringtype", "defaultRowFetchSize", "adaptiveFetch", "preferQueryMode", "autosave", "cleanupSavepoints",
	"preparedStatementCacheQueries", "preparedStatementCacheSizeMiB", "databaseMetadataCacheFields", "databaseMetadataCacheFieldsMiB",
	"binaryTransfer", "binaryTransferEnable", "binaryTransferDisable", "assumeMinServerVersion", "disableColumnSanitiser",
	"tcpKeepAlive", "tcpNoDelay", "sendBufferSize", "receiveBufferSize", "cancelSignalTimeout", "sslResponseTimeout",
	"loggerLevel", "logServerErrorDetail", "logUnclosedConnections",
	// No statement is ever named, so a pooler needs no setting.
	"prepareThreshold", "default_query_exec_mode", "statement_cache_capacity", "description_cache_capacity",
	// Hosts are tried in order, so that all the ranges of a scan meet the one that has their snapshot.
	"loadBalanceHosts", "hostRecheckSeconds",
	// Text always travels as UTF-8.
	"charSet", "allowEncodingChanges", "characterEncoding", "useUnicode",
}

// libpqNames are for the properties that the JDBC driver only spells differently.
var libpqNames = map[string]string{
	"currentSchema": "search_path", "ApplicationName": "application_name", "channelBinding": "channel_binding",
	"sslNegotiation": "sslnegotiation", "sslmode": "sslmode",
}

// takeNative takes what pgx can do under names of its own, and returns those.
func takeNative(p *jdbc.Properties) url.Values {
	native := url.Values{"connect_timeout": {strconv.Itoa(int(takeConnectTimeout(p).Seconds()))}}
	const trusting, system = "org.postgresql.ssl.NonValidatingFactory", "org.postgresql.ssl.DefaultJavaSSLFactory"
	factory := p.Choice("sslfactory", "org.postgresql.ssl.LibPQFactory", trusting, system)
	if p.Flag("ssl", false) {
		native.Set("sslmode", "verify-full")
		if factory == trusting {
			native.Set("sslmode", "require")
		}
	}
	for name, libpqName := range libpqNames {
		if text := p.Text(name); text != "" {
			native.Set(libpqName, text)
		}
	}
	if factory == system && native.Get("sslmode") == "require" { // which checks the issuer whatever the mode
		native.Set("sslmode", "verify-ca")
	}
	p.Choice("gssEncMode", "disable", "allow", "prefer")
	return native
}

// takeConnectTimeout returns the shorter of the two limits, or 0 for none.
func takeConnectTimeout(p *jdbc.Properties) time.Duration {
	connect, set := p.Duration("connectTimeout", time.Second)
	login, _ := p.Duration("loginTimeout", time.Second)
	switch {
	case login > 0 && (connect == 0 || login < connect):
		return login
	case set:
		return connect
	default:
		return 30 * time.Second
	}
}

// takeServerType returns a nil test if any server will do. To the JDBC driver, a primary is a server that takes writes.
func takeServerType(p *jdbc.Properties) (test pgconn.ValidateConnectFunc, onlyPreferred bool) {
	kind := p.Choice("targetServerType", "any", "primary", "master", "secondary", "slave", "preferPrimary", "preferSecondary", "preferSlave")
	switch kind {
	case "primary", "master", "preferPrimary":
		test = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	case "secondary", "slave", "preferSecondary", "preferSlave":
		test = pgconn.ValidateConnectTargetSessionAttrsReadOnly
	}
	return test, strings.HasPrefix(kind, "prefer")
}

// preferring takes any server if none is of the kind that it prefers.
type preferring struct {
	driver.Connector
	otherwise driver.Connector
}

func (p preferring) Connect(ctx context.Context) (driver.Conn, error) {
	if conn, err := p.Connector.Connect(ctx); err == nil {
		return conn, nil
	}
	return p.otherwise.Connect(ctx)
}

// withSocketTimeout makes connections that break when the server is silent for that long.
func withSocketTimeout(dial pgconn.DialFunc, timeout time.Duration) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return timedConn{conn, timeout}, nil
	}
}

// timedConn uses a timer, since pgx needs the deadlines for cancelling.
type timedConn struct {
	net.Conn
	timeout time.Duration
}

var errSilent = errors.New("the server sent nothing within the socketTimeout")

func (c timedConn) Read(into []byte) (int, error) {
	timer := time.AfterFunc(c.timeout, func() { c.Close() })
	n, err := c.Conn.Read(into)
	if !timer.Stop() {
		return n, errSilent
	}
	return n, err
}
