package engine

import (
	"os"
	"strings"
)

// variable returns what ${name} stands for. As in Spark, a setting that is not set is empty, and other text is left as it is.
func (e *Engine) variable(name string) (string, bool) {
	if name, ok := strings.CutPrefix(name, "env:"); ok && e.rights.has(Environment) {
		return os.LookupEnv(name)
	}
	key := withoutNamespace(name)
	value, found := e.settings.get(key)
	return value, found || !strings.Contains(key, ":")
}
