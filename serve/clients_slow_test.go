//go:build slow

package serve

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// installed returns a variable that .ci/services.sh sets.
func installed(t *testing.T, variable string) string {
	value := os.Getenv(variable)
	if value == "" && os.Getenv("CI") == "" {
		t.Skipf("%s is not set; .ci/services.sh installs the clients", variable)
	} else if value == "" {
		t.Fatalf("%s must be set in CI", variable)
	}
	return value
}

func output(t *testing.T, program string, args ...string) (stdout, stderr string, err error) {
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	return string(printed), complaints.String(), err
}

func expectOutput(t *testing.T, want, program string, args ...string) {
	t.Helper()
	if got, stderr, err := output(t, program, args...); got != want || err != nil {
		t.Errorf("got %v and\n%s\nwant\n%s\n%s", err, got, want, stderr)
	}
}

// expectFromJava runs a program that has the Hive JDBC driver.
func expectFromJava(t *testing.T, want, file string, server *running) {
	t.Helper()
	jars := filepath.Join(filepath.Dir(installed(t, "SQLC_GO_TEST_BEELINE")), "..", "jars", "*")
	expectOutput(t, want, filepath.Join(installed(t, "JAVA_HOME"), "bin", "java"),
		"-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-cp", jars, file, server.URL(), server.Password())
}

func TestJDBCGetsWhatSparksServerGives(t *testing.T) {
	want, err := os.ReadFile("testdata/transcript.txt")
	check(t, err)
	expectFromJava(t, string(want), "testdata/Transcript.java", serveScript(t, Config{Allow: Write}, ""))
}

func TestJDBCStopsALongQuery(t *testing.T) {
	const want = "SQLException: Query was cancelled\nSQLTimeoutException: Query timed out after 1 seconds\nstill here\n"
	// The last query can run only if the others have given up the one place.
	expectFromJava(t, want, "testdata/Cancel.java", serveScript(t, Config{MaxQueries: 1}, ""))
}

func TestBeelineListsTablesAndColumnsOverTLS(t *testing.T) {
	beeline, dir := installed(t, "SQLC_GO_TEST_BEELINE"), t.TempDir()
	t.Setenv("SPARK_BEELINE_OPTS", "-XX:TieredStopAtLevel=1 -Duser.home="+dir)
	serverTLS, _ := testTLS()
	server := serveScript(t, Config{TLS: serverTLS}, "CREATE TABLE items (id INT, price DECIMAL(6,2)); INSERT INTO items VALUES (1, 2.5)")
	certificate, store := filepath.Join(dir, "certificate"), filepath.Join(dir, "store")
	check(t, os.WriteFile(certificate, serverTLS.Certificates[0].Certificate[0], 0o600))
	expectOutput(t, "", filepath.Join(installed(t, "JAVA_HOME"), "bin", "keytool"),
		"-importcert", "-noprompt", "-file", certificate, "-keystore", store, "-storepass", "public")
	run := func(password string) (stdout, stderr string, err error) {
		return output(t, beeline, "-u", server.URL()+";sslTrustStore="+store+";trustStorePassword=public", "-n", "ann", "-p", password,
			"--outputformat=csv2", "-e", "!tables", "-e", "!columns items", "-e", "SELECT * FROM items")
	}
	stdout, stderr, err := run(server.Password())
	for _, want := range []string{",default,items,TABLE,", ",items,id,4,INT,", `,items,price,3,"DECIMAL(6,2)",`, "id,price\n1,2.50\n"} {
		if err != nil || !strings.Contains(strings.ReplaceAll(stdout, "\x00", `"`), want) { // Hive 2.3 quotes with NUL
			t.Fatalf("got %v and no %q in\n%s\n%s", err, want, stdout, stderr)
		}
	}
	if _, stderr, err := run("wrong"); err == nil || !strings.Contains(stderr, "wrong password") {
		t.Errorf("got %v and %s", err, stderr)
	}
}

func TestPythonClients(t *testing.T) {
	python := installed(t, "SQLC_GO_TEST_HIVE_CLIENTS")
	server := serveScript(t, Config{}, "")
	const each = `(1, 1.5, Decimal('2.50'), 'é', b'\x00\xff', datetime.datetime(2020, 1, 2, 3, 4, 5), None)
[DIVIDE_BY_ZERO]
1000000 499999500000
`
	expectOutput(t, each+each, python, "testdata/clients.py", server.Addr().String(), server.Password())
}
