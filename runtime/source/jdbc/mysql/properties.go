package mysql

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const invalidValue = "INVALID_OPTIONS.INVALID_VALUE"

func badProperty(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(invalidValue, format, args...)
}

// tuning are the properties that change no row that Spark reads or writes through the JDBC drivers.
var tuning = []string{
	// Text always travels as utf8mb4.
	"useUnicode", "characterEncoding", "characterSetResults",
	// Statements and results.
	"rewriteBatchedStatements", "useBulkStmts", "useBatchMultiSend", "useCursorFetch", "defaultFetchSize", "useServerPrepStmts",
	"cachePrepStmts", "prepStmtCacheSize", "prepStmtCacheSqlLimit", "cacheResultSetMetadata", "cacheServerConfiguration",
	"cacheCallableStmts", "useLocalSessionState", "useLocalTransactionState", "elideSetAutoCommits", "maintainTimeStats",
	"alwaysSendSetIsolation", "allowMultiQueries", "useAffectedRows", "netTimeoutForStreamingResults", "dontTrackOpenResources",
	"allowLoadLocalInfile", "allowLocalInfile", "allowUrlInLocalInfile", "autoDeserialize",
	// Metadata that Spark does not ask for, or takes alike.
	"nullCatalogMeansCurrent", "nullDatabaseMeansCurrent", "nullNamePatternMatchesAll", "useInformationSchema", "databaseTerm",
	"transformedBitIsBoolean",
	// Connections. Each of ours is new, and one that breaks fails its statement, as it does in JDBC.
	"allowPublicKeyRetrieval", "permitMysqlScheme", "autoReconnect", "autoReconnectForPools", "maxReconnects", "initialTimeout",
	"failOverReadOnly", "tcpKeepAlive", "tcpNoDelay", "tcpRcvBuf", "tcpSndBuf", "interactiveClient",
	// Connector/J 8 no longer has these.
	"useLegacyDatetimeCode", "useJDBCCompliantTimezoneShift", "useTimezone",
}

// takeNative takes what the Go driver can do under names of its own, and returns those.
func takeNative(p *jdbc.Properties) url.Values {
	native := url.Values{"timeout": {"30s"}}
	if timeout, set := p.Duration("connectTimeout", time.Millisecond); set {
		native.Set("timeout", timeout.String())
	}
	if timeout, set := p.Duration("socketTimeout", time.Millisecond); set {
		native.Set("readTimeout", timeout.String())
	}
	if p.Flag("useCompression", false) {
		native.Set("compress", "true")
	}
	return native
}

func takeConventions(p *jdbc.Properties) (c jdbc.Conventions) {
	c.Zone = takeZone(p)
	c.TinyIntIsNumber = !p.Flag("tinyInt1isBit", true)
	c.YearIsNumber = !p.Flag("yearIsDateType", true)
	switch p.Choice("zeroDateTimeBehavior", "EXCEPTION", "CONVERT_TO_NULL", "convertToNull", "ROUND") {
	case "CONVERT_TO_NULL", "convertToNull":
		c.ZeroDates = jdbc.ZeroDatesAreNull
	case "ROUND":
		c.ZeroDates = jdbc.ZeroDatesAreYearOne
	}
	if variables := p.Text("sessionVariables"); strings.Contains(strings.ToLower(variables), "time_zone") {
		p.Fail(badProperty("the option `sessionVariables` cannot set time_zone, which is always UTC").Suggest("use the option connectionTimeZone"))
	} else if variables != "" {
		c.InitStatement = "SET " + variables
	}
	return c
}

// takeZone returns nil for the session's zone, which stands for that of Spark's JVM.
func takeZone(p *jdbc.Properties) *time.Location {
	id := cmp.Or(p.Text("connectionTimeZone"), p.Text("serverTimezone"), "LOCAL")
	p.Flag("forceConnectionTimeZoneToSession", false) // it gives a TIMESTAMP its true instant, which we always do
	if !p.Flag("preserveInstants", true) || strings.EqualFold(id, "LOCAL") {
		return nil
	}
	zone, err := datetime.Zone(id)
	if err != nil {
		p.Fail(badProperty("the option `connectionTimeZone` or `serverTimezone` must name a time zone, not %q", id).
			Suggest("write it like Europe/Oslo, or in a URL like GMT%%2B8"))
	}
	return zone
}
