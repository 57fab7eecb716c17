// Package rules tests the optimizer and the passes: SQL in, plan out. A case in testdata reads
//
//	optimize fires=RULE,... skips=RULE,...
//	SQL
//	----
//	the plan
//
// and ends at an empty line. With "physical" in place of "optimize" it shows the physical plan, and with "off"
// the physical plan without optional rules. With "pipelines" it shows those, and names passes in place of rules.
// "lifted" does the same with the literals as parameters.
// Lines between cases that start with # are comments. go test -update rewrites the plans.
package rules
