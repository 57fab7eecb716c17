package files

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

// scripted returns a lister that gives these listings in turn, and then the last for ever. In each, a name such as p/3
// is a file of our third write, with + if that was an append. Any other is another program's, and ! marks one that vanished.
func scripted(listings ...string) lister {
	return func(context.Context) (found pass, _ error) {
		for name := range strings.FieldsSeq(listings[0]) {
			found.files = append(found.files, scriptedFile(name))
		}
		if len(listings) > 1 {
			listings = listings[1:]
		}
		return found, nil
	}
}

func scriptedFile(short string) File {
	name, vanished := strings.CutSuffix(short, "!")
	dir, base, _ := strings.Cut(name, "/")
	var n int
	if _, err := fmt.Sscan(base, &n); err == nil {
		mark := map[bool]string{true: appendMark}[strings.HasSuffix(base, "+")]
		name = fmt.Sprintf("%s/%s%016x-abcdefghijkl%s-c00000", dir, filePrefix, n, mark)
	}
	return File{Name: name, within: short, Size: 1, vanished: vanished}
}

// endless returns the listings of a table that changes before each, and in the middle of each.
func endless(listing func(n int) string) (listings []string) {
	for n := range 2 * listingTries {
		listings = append(listings, listing(n+1))
	}
	return listings
}

func appended(dir string, n int) (names string) {
	for i := range n {
		names += fmt.Sprintf(" %s/%d+", dir, i+1)
	}
	return names
}

func TestAListingIsOneVersion(t *testing.T) {
	for name, c := range map[string]struct {
		listings []string
		want     string
	}{
		"half an append":                   {[]string{"a/1+ b/1+ b/2+", "a/1+ a/2+ b/1+ b/2+"}, "a/1+ a/2+ b/1+ b/2+"},
		"a later append without the first": {[]string{"b/2+", "a/1+ b/2+"}, "a/1+ b/2+"},
		"half an overwrite":                {[]string{"a/1 b/2", "a/2 b/2"}, "a/2 b/2"},
		"neither side of an overwrite":     {[]string{"", "a/2"}, "a/2"},
		"two overwrites, both missed":      {[]string{"a/1!", "a/2!", "a/3"}, "a/3"},
		"another's files overwritten":      {[]string{"a/x", ""}, ""},
		"another's files keep arriving": {endless(func(n int) string {
			return "a/1" + strings.ReplaceAll(appended("b", n), "/", "/x")
		}), "a/1 b/x1+ b/x2+"},
		"another's file is missed while it is renamed": {[]string{"a/1", "a/1 a/x"}, "a/1 a/x"},
		"appends tear every listing": {
			endless(func(n int) string { return appended("a", n) + appended("b", n+1) }),
			strings.TrimSpace(appended("a", strictTries+1) + appended("b", strictTries+1)),
		},
	} {
		found, err := settle(t.Context(), scripted(c.listings...))
		var got []string
		for _, f := range found {
			got = append(got, f.within)
		}
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestATableWhoseFilesKeepGoingIsAnError(t *testing.T) {
	for _, pattern := range []string{"a/%d b/%d", "a/renamed%d a/compacted%d"} {
		listings := endless(func(n int) string { return fmt.Sprintf(pattern, n, n+1) })
		if found, err := settle(t.Context(), scripted(listings...)); !errors.Is(err, errUnsettled) {
			t.Errorf("%s: got %v, %v", pattern, found, err)
		}
	}
}

func TestTheCacheForgetsFilesThatHaveGone(t *testing.T) {
	var cache Cache[File]
	learnt := 0
	for round := range 50 {
		listed := []File{{Name: "kept"}, {Name: fmt.Sprint(round)}}
		_, err := cache.Get(t.Context(), listed, func(_ context.Context, f File) (File, error) {
			if f.Name == "kept" {
				learnt++
			}
			return f, nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(cache.known) > 6 || learnt != 1 {
		t.Errorf("the cache holds %d entries for 2 files, and learnt of one %d times", len(cache.known), learnt)
	}
}
