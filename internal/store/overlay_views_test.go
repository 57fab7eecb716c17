package store

import (
	"context"
	"testing"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
)

// allViews has a view under every name.
type allViews struct{ Memory }

func (*allViews) Relation(_ context.Context, database, name string, _ *catalog.Relation) (*catalog.Relation, error) {
	return &catalog.Relation{Database: database, Name: name, View: &catalog.View{}, Origin: &catalog.Origin{}}, nil
}

func TestAnOverlayHidesTheViewsThatAreDropped(t *testing.T) {
	o := &overlay{below: &allViews{}}
	names := catalog.NewRemote(o)
	shows := func(name string) bool {
		found, err := names.Fetch(t.Context(), catalog.Name{name}, "")
		return found != nil && err == nil
	}
	if !shows("dropped") || !shows("replaced") {
		t.Fatal("the views below do not show")
	}
	noCycle := func(*catalog.Catalog, bool) error { return nil }
	if err := o.CreateView(t.Context(), names, NewView{Body: Body{Name: catalog.Name{"replaced"}, IfExists: catalog.Replace, Try: noCycle}}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"dropped", "replaced"} {
		if err := o.DropView(t.Context(), names, catalog.Name{name}, false); err != nil || shows(name) {
			t.Errorf("%s still shows, or there is an error: %v", name, err)
		}
	}
}
