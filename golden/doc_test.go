// Package golden holds the end-to-end tests: SQL in, and rows or errors out.
//
// A file in testdata/results runs in one session, in UTC, once in each mode that modes_test.go lists.
// Blank lines separate its cases. A case is SQL and, if that prints anything, a line of four dashes and what it prints:
//
//	-- A comment.
//	SELECT 1 AS a, NULL AS b
//	----
//	a:int | b:void
//	1 | NULL
//
// Cells are in the spark format, with control characters escaped, and a row that would be blank is (empty).
// Rows are sorted as text unless the query ends in ORDER BY. An error is shown as the command reports it.
//
// To add a case, write its SQL, run
//
//	go test ./golden -run TestResults/FILE -update
//
// and check what that writes against Spark.
package golden
