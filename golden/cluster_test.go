package golden

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// onCluster spreads even the smallest query over three tasks.
func onCluster(cluster coordinator.InProcess, broadcastBytes int64) engine.Options {
	cluster.Tasks = 3
	return engine.Options{Cluster: &coordinator.Options{Cluster: cluster, BroadcastBytes: broadcastBytes, TaskBytes: 1, Always: true}}
}

func TestExchangesStandOnlyWhereRowsMustMove(t *testing.T) {
	session, exchange := openLarge(t, onCluster(coordinator.InProcess{}, 1000)), regexp.MustCompile(`Exchange (\w+)[^\\]*?(, \w+ hot|\\n)`)
	for query, want := range map[string]string{
		"SELECT id + 1 FROM facts WHERE run > 5":                                                                  "gather",
		"SELECT sum(id) FROM facts":                                                                               "gather gather",
		"SELECT run, sum(id) FROM facts GROUP BY run":                                                             "hash gather",
		"SELECT id FROM facts ORDER BY text":                                                                      "range gather",
		"SELECT id FROM facts ORDER BY text LIMIT 5":                                                              "gather gather",
		"SELECT id FROM facts JOIN few ON run = k":                                                                "broadcast gather",
		"SELECT id, tag FROM facts JOIN dims ON run = k":                                                          "hash,copy hash,spread gather",
		"SELECT /*+ BROADCAST(dims) */ id, tag FROM facts JOIN dims ON run = k":                                   "broadcast gather",
		"SELECT /*+ MERGE(few) */ id FROM facts JOIN few ON run = k":                                              "hash,copy hash,spread gather",
		"SELECT k FROM few WHERE k IN (SELECT id FROM facts)":                                                     "forward broadcast broadcast gather",
		"SELECT n FROM (SELECT id, count(*) n FROM facts GROUP BY id) JOIN few ON id = k":                         "forward broadcast hash broadcast gather",
		"SELECT id, k FROM facts FULL JOIN few ON run = k":                                                        "hash hash gather",
		"SELECT id, k FROM facts FULL JOIN few ON run < k":                                                        "gather gather gather",
		"SELECT id FROM facts WHERE run NOT IN (SELECT holey FROM dims)":                                          "broadcast gather",
		"SELECT k, tag, max(text) FROM (SELECT k, tag, f.text FROM facts f JOIN dims ON run = k) GROUP BY k, tag": "hash hash gather",
		"SELECT k, rank() OVER (PARTITION BY k ORDER BY n) FROM (SELECT run k, count(*) n FROM facts GROUP BY 1)": "hash gather",
		"SELECT rank() OVER (ORDER BY id) FROM facts":                                                             "gather gather",
		"SELECT id FROM facts UNION ALL SELECT count(*) FROM dims":                                                "gather forward gather",
	} {
		plan := runCase(t.Context(), session, "EXPLAIN "+query)
		var got []string
		for _, found := range exchange.FindAllStringSubmatch(plan, -1) {
			got = append(got, found[1]+strings.NewReplacer(" hot", "", " ", "", `\n`, "").Replace(found[2]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s has %s, not %s:\n%s", query, got, want, strings.ReplaceAll(plan, `\n`, "\n"))
		}
	}
}

func TestARepeatedTaskSendsTheSameBlocks(t *testing.T) {
	repeated := 0
	session := openLarge(t, onCluster(coordinator.InProcess{Ran: func(step coordinator.Step, sent [][][]byte, again func() ([][][]byte, error)) {
		repeated++
		if second, err := again(); err != nil || !reflect.DeepEqual(sent, second) {
			t.Errorf("a task of stage %d gave other blocks the second time (%v)", step.Stage+1, err)
		}
	}}, 0))
	got := runCase(t.Context(), session, `SELECT count(DISTINCT u), count(DISTINCT r) FROM (
		SELECT uuid() u, rand() r FROM (SELECT id, text FROM facts GROUP BY text, id) f JOIN (SELECT DISTINCT text FROM facts) USING (text))`)
	if !strings.HasSuffix(got, "\n140000 | 140000") || repeated < 9 {
		t.Errorf("%d tasks gave %s", repeated, got)
	}
}

func TestAHotKeyAndASortAreSpreadEvenly(t *testing.T) {
	for query, route := range map[string]program.Route{
		"SELECT max(amount + tag) FROM facts JOIN dims ON if(id % 10 > 0, 7, dense) = k": program.ByHash,
		"SELECT id, text FROM facts ORDER BY id * id DESC":                               program.ByRange,
	} {
		bytes := make([]int, 3)
		session := openLarge(t, onCluster(coordinator.InProcess{Ran: func(step coordinator.Step, sent [][][]byte, _ func() ([][][]byte, error)) {
			for partition := 0; partition < len(sent) && step.Route == route && !step.Sample; partition++ {
				bytes[partition] += len(slices.Concat(sent[partition]...))
			}
		}}, 0))
		runCase(t.Context(), session, query)
		if slices.Min(bytes) == 0 || slices.Max(bytes) > 2*slices.Min(bytes) {
			t.Errorf("%s sends its tasks %v bytes", query, bytes)
		}
	}
}
