package main

import "strings"

// fileJob reads an input as the table t, with nothing declared, and prints or writes the rows of a query.
type fileJob struct {
	name, input, query string
	output             string // "" to print
	check              string // see wholeCommand
}

// partitionedOutput is a folder with a partition for each region.
const partitionedOutput = "out"

var (
	flatDigest     = digest(flatValues, "visit_id")
	nestedDigest   = digest(nestedValues, "visit_id")
	anyOrderDigest = digest(flatValues, "")
)

var fileJobs = []fileJob{
	{"csv_totals", "flat.csv", actionTotals, "", allRows},
	{"csv_peek", "flat.csv", "SELECT visit_id, latency, link FROM t LIMIT 5", "", allRows},
	{"csv_gzip", "flat.csv.gz", actionTotals, "", allRows},
	{"json_totals", "nested.json", actionTotals, "", allRows},
	{"many_files", "many", actionTotals, "", allRows},
	{"csv_to_parquet", "flat.csv", allRows, "out.parquet", flatDigest},
	{"json_to_parquet", "nested.json", allRows, "out.parquet", nestedDigest},
	{"nested_to_parquet", "nested.parquet", allRows, "out.parquet", nestedDigest},
	{"sorted_to_parquet", "flat.parquet", allRows + " ORDER BY basket", "out.parquet", digest(flatValues, "basket")},
	{"parquet_to_csv", "flat.parquet", allRows, "out.csv", flatDigest},
	{"nested_to_json", "nested.parquet", allRows, "out.json", nestedDigest},
	{"partitioned", "flat.parquet", allRows, partitionedOutput, anyOrderDigest},
}

// timeFiles times whole commands that read and write files, as a person first types them.
func timeFiles(args []string) error {
	return withTrials("files", args, func(t *trials) error {
		var all []trial
		for _, j := range fileJobs {
			all = append(all, t.fileTrial(j))
		}
		return t.report(all)
	})
}

func (t *trials) fileTrial(j fileJob) trial {
	table, theirQuery := "--table=t="+t.input(j.input), over(j.query, t.input(j.input))
	ours := wholeCommand{output: j.output, check: j.check}
	theirs := ours
	switch j.output {
	case "":
		ours.args = t.query(j.query, table, "--format=csv")
		theirs.args = t.duckPrint(theirQuery)
	case partitionedOutput:
		ours.args = t.query("CREATE TABLE "+j.output+" USING parquet PARTITIONED BY (region) AS "+j.query, table, "--warehouse=.")
		theirs.args = t.duckCopy(theirQuery, j.output, "(FORMAT parquet, PARTITION_BY (region))")
	default:
		ours.args = t.query(j.query, table, "--output="+j.output)
		theirs.args = t.duckCopy(theirQuery, j.output, "")
	}
	want := strings.Replace(j.check, "FROM t", "FROM ("+theirQuery+")", 1)
	return trial{name: j.name, want: want, ours: t.attemptOf(ours), duckDB: t.attemptOf(theirs)}
}
