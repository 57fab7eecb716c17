package sqlcgo_test

import (
	"path/filepath"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

// twoFiles returns the folders a, with the ids 0 and 1, and b, with 2 to 4.
func twoFiles(t *testing.T, s *sqlcgo.Session) (a, b string) {
	a, b = filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	check(t, s.Range(0, 2).Write().Parquet(t.Context(), a))
	check(t, s.Range(2, 5).Write().Parquet(t.Context(), b))
	return a, b
}

func TestDataFramesKnowTheirFiles(t *testing.T) {
	s := open(t)
	a, b := twoFiles(t, s)
	both := s.Read().Parquet(a, b)
	later := s.Read().Parquet(b).Select(sqlcgo.Expr("id + 1 AS next"))
	folder := sqlcgo.Expr("substring_index(substring_index(f, '/', -2), '/', 1) AS f")
	for want, df := range map[string]*sqlcgo.DataFrame{
		"id,row_index\n0,0\n1,1\n2,0\n3,1\n4,2\n": both.Select("id", "_metadata.row_index").OrderBy("id"),
		"next\n4\n": later.Where(sqlcgo.Expr("_metadata.row_index = 1")),
		"row_index,row_index\n1,0\n2,1\n": later.As("x").Join(later.As("y"), sqlcgo.Expr("x.next = y.next + 1")).
			Select("x._metadata.row_index", "y._metadata.row_index").OrderBy(sqlcgo.Col("x.next")),
		"id,f\n1,a\n2,b\n":        both.Where(sqlcgo.Expr("id IN (1, 2)")).WithColumn("f", sqlcgo.InputFileName()).Select("id", folder).OrderBy("id"),
		"next,k\n3,0\n4,1\n5,2\n": later.WithColumn("k", sqlcgo.MonotonicallyIncreasingID()),
		"row_index\n2\n":          s.Read().Parquet(b).OrderBy(sqlcgo.Desc("id")).Limit(1).Select("_metadata.row_index"),
	} {
		if got := shown(t, df); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
	expectClass(t, later.Distinct().Select("_metadata").Err(), "UNRESOLVED_COLUMN")
}

func TestAConditionOnMetadataSkipsFiles(t *testing.T) {
	s := open(t)
	dir := t.TempDir()
	check(t, s.SQL("SELECT id, id % 3 AS p FROM range(9)").Write().PartitionBy("p").Parquet(t.Context(), dir))
	for _, condition := range []string{"_metadata.file_path LIKE '%p=1/%'", "input_file_name() LIKE '%p=1/%'"} {
		if got := shown(t, s.SQL("EXPLAIN FORMATTED SELECT id FROM parquet.`"+dir+"` WHERE "+condition)); !strings.Contains(got, "1 of 3 files") {
			t.Errorf("%s:\n%s", condition, got)
		}
	}
}

func TestAGuestLearnsNoPathFromMetadata(t *testing.T) {
	s := newSite(t)
	check(t, s.host.Exec(t.Context(), "CREATE VIEW plain AS TABLE words; CREATE VIEW telling AS SELECT _metadata.file_path FROM words"))
	guestWith := func(allow sqlcgo.Rights) *sqlcgo.Session {
		return guestOf(t, s.host, sqlcgo.GuestConfig{Name: "a", Tables: []string{"words", "plain", "telling"}, Allow: allow})
	}
	for _, allow := range []sqlcgo.Rights{0, sqlcgo.MayNameURLs} {
		guest := guestWith(allow)
		for _, query := range []string{
			"SELECT _metadata FROM words", "SELECT 1 FROM words WHERE _metadata.file_path > 'f'", "SELECT input_file_name() FROM words",
			"SELECT input_file_name() FROM plain", "TABLE telling", "WITH w AS (TABLE words) SELECT input_file_name() FROM w",
			"SELECT (SELECT max(_metadata.file_name) FROM words)",
		} {
			expectClass(t, guest.SQL(query).Err(), "INSUFFICIENT_PERMISSIONS")
		}
		expectClass(t, guest.Table("words").Select("_metadata").Err(), "INSUFFICIENT_PERMISSIONS")
	}
	trusted := guestWith(sqlcgo.MayNamePaths)
	if got := shown(t, trusted.SQL("SELECT _metadata.file_name FROM words")); got != "file_name\nwords.csv\n" {
		t.Errorf("a guest who may name paths got %s", got)
	}
	expectClass(t, trusted.SQL("SELECT input_file_name() FROM plain").Err(), "INSUFFICIENT_PERMISSIONS")
	expectClass(t, trusted.SQL("SELECT _metadata FROM plain").Err(), "UNRESOLVED_COLUMN")
}

func TestNoColumnPassesForAFact(t *testing.T) {
	s := open(t)
	a, _ := twoFiles(t, s)
	check(t, s.Exec(t.Context(), "CREATE TABLE sly (`\x00file_path` STRING) USING parquet LOCATION '"+filepath.ToSlash(a)+"'"))
	expectClass(t, s.SQL("TABLE sly").Err(), "INVALID_COLUMN_NAME_AS_PATH")
}
