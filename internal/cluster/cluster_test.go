package cluster

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestATaskGetsItsShareOfAnExecutor(t *testing.T) {
	type conf = map[string]string
	for wantMiB, granted := range map[int64]size{
		1024: {Cores: 2, Executors: 2},
		2048: {Cores: 40, Executors: 10, Conf: conf{"spark.executor.memory": "8gb"}},
		64:   {Cores: 64, Executors: 1},
		192:  {Cores: 2, Executors: 2, Conf: conf{"spark.master": "yarn"}},
		500:  {Conf: conf{"spark.master": "k8s://head", "spark.executor.cores": "4", "spark.executor.memoryOverhead": "4000"}},
	} {
		if got := granted.taskMemory() >> 20; got != wantMiB {
			t.Errorf("%v gives %d MiB, want %d", granted, got, wantMiB)
		}
	}
}

func TestOneLineOfALogSaysWhy(t *testing.T) {
	for log, want := range map[string]string{
		"INFO a\nException in thread \"main\" org.apache.spark.SparkException: no such master\n\tat a.b(c)\n": "no such master",
		"An error occurred.\n: org.apache.spark.SparkException: Job aborted: lost\n\tat a.b(c)\n":             "Job aborted: lost",
		"1 ERROR Backend: Application has been killed. Reason: Giving up.\n: java.lang.Exception: stopped\n":  "Giving up.",
		"Traceback:\n  File x\nImportError: no pyspark\nINFO bye\n":                                           "no pyspark",
		"JAVA_HOME is not set\n": "JAVA_HOME is not set",
	} {
		if got := reason(log); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSparkStartsUnderALongTemporaryFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("submitting needs Linux or macOS")
	}
	home := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	if err := os.MkdirAll(filepath.Join(home, "bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	const script = "#!/bin/sh\nfor last; do :; done\ntest -S \"$last\" && echo given a socket\n"
	if err := os.WriteFile(filepath.Join(home, "bin", "spark-submit"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SPARK_HOME", home)
	t.Setenv("TMPDIR", home)
	a, err := launch(Options{Master: "local"})
	if err != nil {
		t.Fatal(err)
	}
	<-a.exited
	a.stop()
	if log := a.log.String(); !strings.Contains(log, "given a socket") {
		t.Errorf("spark-submit said %q", log)
	}
}
