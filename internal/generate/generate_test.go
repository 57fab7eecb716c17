package generate

import "testing"

func TestExampleIsUpToDate(t *testing.T) {
	file, errs := Package(t.Context(), "../../examples/service/shop", nil)
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	if diff := file.Diff(); len(diff) > 0 {
		t.Errorf("run go generate ./examples/...\n%s", diff)
	}
}
