package session

import (
	"os"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const unsetVariable sqlerr.Class = "UNRESOLVED_VARIABLE"

// Variable returns what ${name} stands for. Spark takes one that is not set as empty, and so a slip in a name
// could widen a filter or a path.
func (s *Session) Variable(name string) (string, error) {
	value, found := s.Settings.Get(settings.WithoutNamespace(name))
	if name == "spark.sql.warehouse.dir" && !found && s.warehouse != "" {
		if err := s.Require(Paths); err != nil {
			return "", err
		}
		return files.Absolute(s.warehouse), nil
	}
	if key, inEnvironment := strings.CutPrefix(name, "env:"); inEnvironment {
		if !s.rights.has(Environment) {
			return "", sqlerr.New(unsetVariable, "${%s} has no value, since this session may not read the environment", name)
		}
		value, found = os.LookupEnv(key)
	}
	if !found {
		return "", sqlerr.New(unsetVariable, "the variable ${%s} is not set", name)
	}
	return value, nil
}
