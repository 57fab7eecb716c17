package source

import (
	"slices"
	"strings"
)

// AllowInFiles is [Options.Allow] for a file format. It also lets pass the options that would change no row.
func (o Options) AllowInFiles(names ...string) error {
	return slices.DeleteFunc(slices.Clone(o), func(option Option) bool {
		return option.isAsUsual() || option.isTuning() || option.isLabel(names)
	}).Allow(names...)
}

// isAsUsual reports whether an option of Spark's asks for what is done anyway.
func (o Option) isAsUsual() bool {
	switch strings.ToLower(o.Name) {
	case "datetimerebasemode", "int96rebasemode":
		return strings.EqualFold(o.Value, "CORRECTED")
	case "ignorecorruptfiles", "ignoremissingfiles":
		return strings.EqualFold(o.Value, "false")
	default:
		return false
	}
}

// isTuning reports whether an option says only how Spark's writer of Parquet lays out a file.
func (o Option) isTuning() bool {
	return slices.ContainsFunc([]string{"block.size", "page.size", "dictionary.page.size", "enable.dictionary", "bloom.filter."},
		func(start string) bool { return strings.HasPrefix(strings.ToLower(o.Name), "parquet."+start) })
}

// isLabel reports whether an option is a note of the user's, such as owner_team. None of Spark's is spelt so, and Spark ignores it.
// One such as infer_schema is rather a mistake.
func (o Option) isLabel(known []string) bool {
	joined := strings.ReplaceAll(o.Name, "_", "")
	ofEveryFormat := []string{
		"basePath", "pathGlobFilter", "recursiveFileLookup", "emptyIfMissing", "maxRecordsPerFile", OverwriteModeOption,
		"modifiedAfter", "modifiedBefore", "partitionBy",
	}
	return joined != o.Name && !strings.Contains(o.Name, ".") && indexFold(known, joined) < 0 && indexFold(ofEveryFormat, joined) < 0
}
