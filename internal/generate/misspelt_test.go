package generate

import (
	"errors"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// faultsAround puts a comment on the second line of a file: above a name, below one, and within a query.
func faultsAround(comment string) (faults []error) {
	for _, text := range []string{
		"\n-- " + comment + "\n-- name: A :one\nSELECT 1;",
		"-- name: A :one\n-- " + comment + "\nSELECT 1;",
		"/* name: A :one */\nSELECT 1 -- " + comment + "\nAS n;",
	} {
		var in inputs
		in.add(&sqlerr.Source{Name: "q.sql", Text: text})
		faults = append(faults, errors.Join(in.errs...))
	}
	return faults
}

func TestAMisspeltSettingIsRefused(t *testing.T) {
	for comment, meant := range map[string]string{
		"json-tag: t.secret -": "json_tag", "JSON_TAG: t.a b": "json_tag", "json tag: t.secret -": "json_tag", "json_tag t.secret -": "json_tag",
		"jsontags: camel": "json_tags", "JSON tags: camel omitnull": "json_tags", "json-tags: kebab": "json_tags", "json_tags = off": "json_tags",
		"Override: t.id github.com/google/uuid.UUID": "override", "overide: t.a Status": "override", "overrides: INT int": "override",
		"override : DECIMAL(12, 2) decimal.Decimal": "override", "override t.a []Status": "override", "ovreride: :host netip.Addr": "override",
		"Models: example.com/app/models": "models", "model: app/models": "models",
		"Returns: Login": "returns", "return: models.Account": "returns",
	} {
		for _, err := range faultsAround(comment) {
			fault, ok := errors.AsType[*sqlerr.Error](err)
			if !ok || !strings.HasPrefix(fault.Error(), "q.sql:2:") || !strings.HasPrefix(fault.Hint, "write -- "+meant+": ") {
				t.Errorf("%q: got %v, want a hint at %s", comment, err, meant)
			}
		}
	}
	if faults := faultsAround("returns: Login"); faults[0] == nil || faults[1] != nil || faults[2] == nil {
		t.Errorf("returns counts only below the name, but got %v", faults)
	}
}

func TestProseIsNoSetting(t *testing.T) {
	for _, comment := range []string{
		"Override: use carefully", "Overrides: see below.", "Override the string", "Overwrite: yesterday's partition", "Overrides: see README",
		"Override: the price that sales agreed", "Overview: t.a Status", "Models: those that we sell", "Model: T", "models and/or",
		"Model: https://example.com/model", "JSON tags: see the handler", "json_tag is set elsewhere", "JSON: camel",
		"Returns: nothing", "Returns: NULL", "Returns Orders", "Returns: Orders of one day", "-- override: t.a int",
	} {
		if err := errors.Join(faultsAround(comment)...); err != nil {
			t.Errorf("%q: %v", comment, err)
		}
	}
}
