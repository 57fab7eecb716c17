package metastore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source/metastore/internal/hms"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Function is a SQL function, as the parts of its CREATE statement.
type Function struct {
	Parameters string
	// Returns is a type or, if IsTable, a list of columns.
	Returns string
	IsTable bool
	// Body is a query if IsQuery, and otherwise an expression.
	Body          string
	IsQuery       bool
	Deterministic bool
	// Database and Settings are as those of a [View].
	Database string
	Settings map[string]string
	Notes
	// Fault, if set, is why it cannot be called, and nothing else is known.
	Fault error
}

// Spark stores a SQL function as a JSON object of these properties, in pieces that pose as its jars.
const (
	sqlFunction         = "sqlFunction."
	parametersKey       = sqlFunction + "inputParam"
	returnsKey          = sqlFunction + "returnType"
	isTableKey          = sqlFunction + "isTableFunc"
	expressionKey       = sqlFunction + "expression"
	queryKey            = sqlFunction + "query"
	functionSettingKey  = "sqlConfig."
	functionHomeKey     = "catalogAndNamespace.part."
	functionHomeSizeKey = "catalogAndNamespace.numParts"

	// pieceDigits is the length of the number before each piece.
	pieceDigits = 3
)

// Functions returns the names of a database's functions.
func (c *Catalog) Functions(ctx context.Context, database string) ([]string, error) {
	if !plainName.MatchString(database) {
		return nil, nil
	}
	return c.client.Functions(ctx, database)
}

// Function returns nil if there is none.
func (c *Catalog) Function(ctx context.Context, database, name string) (*Function, error) {
	if !plainName.MatchString(database) || !plainName.MatchString(name) {
		return nil, nil
	}
	stored, err := c.client.Function(ctx, database, name)
	if err != nil {
		return nil, unlessMissing(err)
	}
	if !strings.HasPrefix(stored.Class, sqlFunction) {
		fault := sqlerr.New("UNSUPPORTED_FEATURE", "%s.%s is the Java class %q, which cannot run here", database, name, stored.Class)
		return &Function{Fault: fault.Suggest("register a Go function, or create one in SQL")}, nil
	}
	slices.SortFunc(stored.Resources, func(a, b hms.Resource) int { return strings.Compare(a.URI, b.URI) })
	var text strings.Builder
	for _, piece := range stored.Resources {
		text.WriteString(piece.URI[min(pieceDigits, len(piece.URI)):])
	}
	var p hms.Parameters
	if err := json.Unmarshal([]byte(text.String()), &p); err != nil {
		return &Function{Fault: sqlerr.Wrap(err, "CORRUPTED_CATALOG_FUNCTION", "the stored definition of %s.%s is damaged", database, name)}, nil
	}
	f := &Function{
		Parameters: p[parametersKey], Returns: p[returnsKey], IsTable: p[isTableKey] == "true",
		Body: cmp.Or(p[expressionKey], p[queryKey]), IsQuery: p[expressionKey] == "",
		Database: database, Settings: settingsOf(p, functionSettingKey),
		Notes: Notes{Comment: p[sqlFunction+commentKey], Collation: p[sqlFunction+collationKey], Owner: stored.Owner},
	}
	if home := numbered(p, functionHomeSizeKey, functionHomeKey); len(home) > 1 {
		f.Database = strings.ToLower(home[len(home)-1])
	}
	return f, nil
}

// CreateFunction creates a function, or with replace alters the one that exists.
func (c *Catalog) CreateFunction(ctx context.Context, database, name string, f Function, replace bool) error {
	if err := checkName(name); err != nil {
		return err
	}
	text, _ := json.Marshal(f.properties()) // all of it can be encoded
	stored := hms.Function{Name: name, Database: database, Class: sqlFunction, Owner: c.client.User, OwnerType: hms.User, Type: hms.Java}
	for piece := range slices.Chunk([]rune(string(text)), propertyLength-pieceDigits) {
		uri := fmt.Sprintf("%0*d%s", pieceDigits, len(stored.Resources), string(piece))
		stored.Resources = append(stored.Resources, hms.Resource{Type: hms.File, URI: uri})
	}
	if last := len(stored.Resources) - 1; len(strconv.Itoa(last)) > pieceDigits {
		return sqlerr.New("UNSUPPORTED_FEATURE", "the text of %s.%s is too long for a metastore", database, name)
	}
	if replace {
		return c.client.AlterFunction(ctx, stored)
	}
	err := c.client.CreateFunction(ctx, stored)
	if errors.Is(err, hms.ErrExists) {
		return sqlerr.New("ROUTINE_ALREADY_EXISTS", "there is already a function named %s.%s", database, name)
	}
	return err
}

func (f Function) properties() hms.Parameters {
	p := hms.Parameters{
		returnsKey: f.Returns, isTableKey: strconv.FormatBool(f.IsTable),
		sqlFunction + "deterministic": strconv.FormatBool(f.Deterministic),
		sqlFunction + "createTime":    strconv.FormatInt(time.Now().UnixMilli(), 10),
	}
	bodyKey := expressionKey
	if f.IsQuery {
		bodyKey = queryKey
	}
	optional := map[string]string{bodyKey: f.Body, parametersKey: f.Parameters, sqlFunction + commentKey: f.Comment, sqlFunction + collationKey: f.Collation}
	for key, text := range optional {
		if text != "" {
			p[key] = text
		}
	}
	setNumbered(p, functionHomeSizeKey, functionHomeKey, []string{catalogName, f.Database})
	setPrefixed(p, functionSettingKey, f.Settings)
	return p
}

// DropFunction removes a function, if it exists.
func (c *Catalog) DropFunction(ctx context.Context, database, name string) error {
	return unlessMissing(c.client.DropFunction(ctx, database, name))
}
