//go:build slow

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestReleasedWarehousesOpen reads and extends the warehouse that each release wrote.
func TestReleasedWarehousesOpen(t *testing.T) {
	samples, _ := filepath.Glob("../../../shared/released/*")
	if len(samples) == 0 && os.Getenv("CI") != "" {
		t.Fatal("there are no samples")
	}
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files: []string{"testdata/released/open.txtar"},
				Setup: func(env *testscript.Env) error {
					env.Setenv("TZ", "UTC")
					return os.CopyFS(env.WorkDir, os.DirFS(sample))
				},
			})
		})
	}
}

// alterations migrate each table of the first release's sample, and end where they began.
const alterations = `
	ALTER TABLE plain RENAME TO moved; ALTER TABLE moved SET TBLPROPERTIES (seen = 'yes'); ALTER TABLE moved RENAME TO plain;
	ALTER TABLE replaced RENAME COLUMN n TO m; ALTER TABLE replaced RENAME COLUMN m TO n;
	ALTER TABLE shop.as_csv RENAME TO moved; ALTER TABLE shop.moved RENAME TO as_csv;
	ANALYZE TABLES COMPUTE STATISTICS; ANALYZE TABLES IN shop COMPUTE STATISTICS; COMMENT ON DATABASE shop IS 'seen';
	CREATE OR REPLACE VIEW all_parted AS TABLE parted;`

// TestAMigrationSurvivesKills kills a process at moments all through its first changes to a warehouse of version 1.
func TestAMigrationSurvivesKills(t *testing.T) {
	sample, err := filepath.Abs("../../../shared/released/2b79243")
	want, absent := os.ReadFile(filepath.Join(sample, "expected.txt"))
	if err != nil || absent != nil {
		t.Skip("there is no sample") // the test above fails in CI
	}
	command := func(dir string, args ...string) *exec.Cmd {
		cmd := exec.Command("sqlc-go", append([]string{"query", "--warehouse", dir + "/warehouse", "--time-zone", "UTC", "--format", "spark"}, args...)...)
		cmd.Dir = dir
		return cmd
	}
	unpacked := func() string {
		dir := t.TempDir()
		if err := exec.Command("tar", "xzf", filepath.Join(sample, "warehouse.tar.gz"), "-C", dir).Run(); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	whole, start := command(unpacked(), "-e", alterations), time.Now()
	if out, err := whole.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const kills = 60
	took := time.Since(start)
	for kill := range time.Duration(kills) {
		dir := unpacked()
		victim := command(dir, "-e", alterations)
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(took * kill / kills)
		_ = victim.Process.Kill() // it may have ended
		_ = victim.Wait()

		listed, _ := command(dir, "-e", "SHOW TABLES LIKE 'plain|moved'; SHOW TABLES IN shop LIKE 'as_csv|moved'").Output()
		if len(strings.Fields(string(listed))) != 2 {
			t.Errorf("kill %d: the renamed tables are listed as %q", kill, listed)
		}
		undo := "ALTER TABLE moved RENAME TO plain; ALTER TABLE shop.moved RENAME TO as_csv; ALTER TABLE replaced RENAME COLUMN m TO n"
		_ = command(dir, "--keep-going", "-e", undo).Run() // at most one of them has anything to undo
		if got, err := command(dir, filepath.Join(sample, "check.sql")).CombinedOutput(); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("kill %d: %v\n%s", kill, err, got)
		}
	}
}
