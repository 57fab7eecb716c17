package files

import (
	"strings"
	"testing"
)

func TestPartitionTypesAreSparks(t *testing.T) {
	for texts, want := range map[string]string{
		"1,007": "INT", "1,3000000000": "BIGINT", "1.5,2": "DOUBLE", "3000000000,1.5": "STRING", "1,99999999999999999999": "DECIMAL(20,0)",
		"1e3": "DECIMAL(4,0)", "2020-01-01": "DATE", "2020-01-01,2020-01-01 10%3A00%3A00": "TIMESTAMP", "2020-1-1": "STRING",
		"true": "STRING", "1,2020-01-01": "STRING", "inf": "STRING", nullPartition: "VOID", nullPartition + ",5": "INT",
	} {
		var found []File
		for text := range strings.SplitSeq(texts, ",") {
			found = append(found, File{within: "k=" + text + "/f"})
		}
		if l, err := byPartition(found); err != nil || l.field(0, false).Type.SQL() != want {
			t.Errorf("%s: got %s, error %v, want %s", texts, l.field(0, false).Type.SQL(), err, want)
		}
	}
}

func TestFoldersThatAreNoTable(t *testing.T) {
	for paths, want := range map[string]string{
		"a=1/f b=1/f":     "CONFLICTING_PARTITION_COLUMN_NAMES",
		"a=1/f f":         "CONFLICTING_PARTITION_COLUMN_NAMES",
		"a=1/f a=1/b=2/f": "CONFLICTING_PARTITION_COLUMN_NAMES",
		"f old/f":         "old is no partition",
	} {
		var found []File
		for within := range strings.FieldsSeq(paths) {
			found = append(found, File{within: within})
		}
		if _, err := byPartition(found); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", paths, err, want)
		}
	}
}
