package engine

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// fixedSettings change Spark's answers. We behave as Spark does with these values, which are its defaults.
var fixedSettings = map[string]string{
	"spark.sql.ansi.enabled":                         "true",
	"spark.sql.ansi.doubleQuotedIdentifiers":         "false",
	"spark.sql.ansi.enforceReservedKeywords":         "false",
	"spark.sql.ansi.relationPrecedence":              "false",
	"spark.sql.caseSensitive":                        "false",
	"spark.sql.crossJoin.enabled":                    "true",
	"spark.sql.cteRecursionLevelLimit":               "100",
	"spark.sql.decimalOperations.allowPrecisionLoss": "true",
	"spark.sql.function.concatBinaryAsString":        "false",
	"spark.sql.function.eltOutputAsString":           "false",
	"spark.sql.groupByAliases":                       "true",
	"spark.sql.groupByOrdinal":                       "true",
	"spark.sql.legacy.ctePrecedencePolicy":           "CORRECTED",
	"spark.sql.legacy.timeParserPolicy":              "CORRECTED",
	"spark.sql.mapKeyDedupPolicy":                    "EXCEPTION",
	"spark.sql.orderByOrdinal":                       "true",
	"spark.sql.parser.escapedStringLiterals":         "false",
	"spark.sql.parser.quotedRegexColumnNames":        "false",
	"spark.sql.sources.default":                      "parquet",
	overwriteModeKey:                                 "STATIC",
	"spark.sql.storeAssignmentPolicy":                "ANSI",
	"spark.sql.timestampType":                        "TIMESTAMP_LTZ",
	"spark.sql.variable.substitute":                  "true",
}

// tuningSettings are how the settings that change only Spark's speed start, after "spark.sql.".
var tuningSettings = []string{
	"adaptive.", "analyzer.maxIterations", "autoBroadcastJoinThreshold", "broadcastTimeout", "cbo.", "codegen.",
	"constraintPropagation.", "debug.", "exchange.", "execution.", "files.maxPartition", "files.maxRecordsPerFile",
	"files.minPartitionNum", "files.openCostInBytes", "hive.metastorePartitionPruning", "inMemoryColumnarStorage.", "join.",
	"leafNodeDefaultParallelism", "limit.", "maxPlanStringLength", "objectHashAggregate.", "optimizer.", "orc.compression.",
	"orc.enableVectorizedReader", "orc.filterPushdown", "parquet.aggregatePushdown", "parquet.columnarReaderBatchSize",
	"parquet.compression.", "parquet.enableNestedColumnVectorizedReader", "parquet.enableVectorizedReader",
	"parquet.filterPushdown", "planChangeLog.", "shuffle.", "shuffledHashJoinFactor", "sort.", "sortMergeJoinExec.",
	"sources.bucketing.", "sources.parallelPartitionDiscovery.", "statistics.", "subexpressionElimination.",
	"thriftServer.incrementalCollect", "ui.", "windowExec.",
}

// checkSetting refuses a setting of Spark SQL unless it is known to leave answers as they are. Any other key is a variable.
func checkSetting(key, value string) error {
	name, isSparkSQL := strings.CutPrefix(key, "spark.sql.")
	tunes := slices.ContainsFunc(tuningSettings, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	switch fixed, isFixed := fixedSettings[key]; {
	case !isSparkSQL || tunes || key == timeZoneKey || isFixed && strings.EqualFold(value, fixed):
		return nil
	case key == overwriteModeKey && strings.EqualFold(value, "dynamic"):
		return nil
	case isFixed:
		return sqlerr.New("UNSUPPORTED_FEATURE", "%s=%s is not supported", key, value).Suggest("it is always %s", fixed)
	default:
		return sqlerr.New("UNSUPPORTED_FEATURE", "the setting %s is not supported, and could change answers", key)
	}
}
