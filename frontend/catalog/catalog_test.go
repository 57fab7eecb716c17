package catalog_test

import (
	"testing"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/ir"
)

func TestSessionsShareOnlyWhatIsNotTemporary(t *testing.T) {
	first := catalog.New()
	second := first.NewSession()
	for name, lifetime := range map[string]catalog.Lifetime{"Kept": catalog.Permanent, "own": catalog.Temporary, "all": catalog.Global} {
		if err := first.CreateView(catalog.Name{name}, catalog.View{Query: ir.OneRow()}, lifetime, catalog.Fail); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		name              catalog.Name
		inFirst, inSecond bool
	}{
		{catalog.Name{"KEPT"}, true, true},
		{catalog.Name{"spark_catalog", "default", "kept"}, true, true},
		{catalog.Name{"own"}, true, false},
		{catalog.Name{"default", "own"}, false, false},
		{catalog.Name{"global_temp", "all"}, true, true},
		{catalog.Name{"all"}, false, false},
	} {
		inFirst, inSecond := first.Relation(test.name, "") != nil, second.Relation(test.name, "") != nil
		if inFirst != test.inFirst || inSecond != test.inSecond {
			t.Errorf("%s is seen by the sessions as %t and %t", test.name, inFirst, inSecond)
		}
	}
}
