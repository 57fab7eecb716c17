package analyzer

import (
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// collationRule is how a built-in function treats collated arguments. One that has no rule gets them as they are,
// and is refused if it would have them as plain strings.
type collationRule struct {
	// meets returns the groups of arguments, by position, that take one collation. It is given their number.
	meets  func(count int) [][]int
	traits collationTraits
}

type collationTraits uint16

const (
	// takesText functions are bound to plain strings, and do the same for any collation unless another trait says otherwise.
	takesText collationTraits = 1 << iota
	// keeps gives the result the collation of the arguments that meet, or else of the first.
	keeps
	// makes gives the result the default collation.
	makes
	// compares refuses an indeterminate collation as soon as the call is bound.
	compares
	// aware functions have a twin in the runtime, whose name starts with $collated_.
	aware
	// searches refuses a collation that heeds case and ignores accents, as Spark does.
	searches
	// matches takes a pattern, which ignores case under UTF8_LCASE.
	matches
	// binaryOrLowerCase refuses all other collations.
	binaryOrLowerCase
	// counts only tells the values of its first argument apart, and so is given their keys.
	counts
	// skipsEmpty does not count what equals the empty string, whose key need not be empty.
	skipsEmpty
)

func (r collationRule) has(traits collationTraits) bool { return r.traits&traits != 0 }

func allFrom(first int) func(int) [][]int {
	return func(count int) [][]int {
		var positions []int
		for i := first; i < count; i++ {
			positions = append(positions, i)
		}
		return [][]int{positions}
	}
}

func onlyAt(positions ...int) func(int) [][]int {
	return func(count int) [][]int {
		return [][]int{slices.DeleteFunc(slices.Clone(positions), func(i int) bool { return i >= count })}
	}
}

// everyOther returns first, first+2 and so on, up to count.
func everyOther(first, count int) (positions []int) {
	for i := first; i < count; i += 2 {
		positions = append(positions, i)
	}
	return positions
}

// caseResults returns the positions of the results among pairs of a test and a result, which a last result may follow.
func caseResults(first, count int) []int {
	results := everyOther(first+1, count)
	if count > first && (count-first)%2 == 1 {
		results = append(results, count-1)
	}
	return results
}

func keysAndValues(count int) [][]int { return [][]int{everyOther(0, count), everyOther(1, count)} }

func whenResults(count int) [][]int { return [][]int{caseResults(0, count)} }

func searchesAndResults(count int) [][]int {
	return [][]int{append([]int{0}, everyOther(1, count-1)...), caseResults(1, count)}
}

func pick(args []ir.Expr, positions []int) []ir.Expr {
	return mapSlice(positions, func(i int) ir.Expr { return args[i] })
}

// collationRules are Spark's. Each row's names have spaces between them.
var collationRules = sync.OnceValue(func() map[string]collationRule {
	const (
		search = takesText | aware | searches | compares
		regexp = takesText | matches | binaryOrLowerCase
	)
	all := allFrom(0)
	rows := map[string]collationRule{
		"= == != <> < <= > >= <=> equal_null in": {all, compares},
		"coalesce nvl ifnull nullif greatest least array array_append array_contains array_position array_remove " +
			"array_except array_intersect array_union arrays_overlap": {all, 0},
		"approx_count_distinct":           {nil, counts},
		"hll_sketch_agg theta_sketch_agg": {nil, counts | skipsEmpty},
		"if nvl2":                         {allFrom(1), 0},
		"lag lead":                        {onlyAt(0, 2), 0},
		"map":                             {keysAndValues, 0},
		"when":                            {whenResults, 0},
		"decode":                          {searchesAndResults, 0},

		"contains startswith endswith instr":       {all, search},
		"locate position":                          {onlyAt(0, 1), search},
		"replace translate trim ltrim rtrim btrim": {all, search | keeps},
		"substring_index":                          {onlyAt(0, 1), search | keeps},
		"split_part":                               {onlyAt(0, 1), search&^compares | keeps},
		"find_in_set":                              {all, search &^ searches},
		"upper ucase lower lcase initcap":          {nil, search&^searches | keeps},

		"like ilike rlike regexp regexp_like regexp_count regexp_instr": {nil, regexp},
		"split regexp_extract regexp_extract_all regexp_substr":         {nil, regexp | keeps},
		"regexp_replace": {onlyAt(0, 1, 2), regexp | keeps},
		"str_to_map":     {all, takesText | matches | searches | keeps},

		"concat concat_ws array_join mask": {all, takesText | keeps},
		"elt":                              {allFrom(1), takesText | keeps},
		"lpad rpad":                        {onlyAt(0, 2), takesText | keeps},
		"overlay":                          {onlyAt(0, 1), takesText | keeps},
		"levenshtein":                      {onlyAt(0, 1), takesText},
		"to_number try_to_number":          {all, takesText},
		"listagg string_agg":               {nil, keeps},
		"substr substring left right repeat reverse sentences format_string printf conv json_tuple " +
			"make_valid_utf8 validate_utf8 try_validate_utf8": {nil, takesText | keeps},
		"hex": {nil, takesText | keeps | makes},

		"base64 bin char chr space md5 sha sha1 sha2 soundex quote uuid randstr version format_number to_char to_varchar " +
			"date_format from_unixtime dayname monthname current_timezone get_json_object json_object_keys to_json to_csv to_xml " +
			"schema_of_json schema_of_csv schema_of_xml parse_url try_parse_url url_encode url_decode try_url_decode " +
			"xpath xpath_string": {nil, takesText | makes},
		"typeof collation current_catalog current_database current_schema current_user user session_user " +
			"schema_of_variant schema_of_variant_agg input_file_name": {nil, makes},
		"string length len char_length character_length bit_length octet_length ascii is_valid_utf8 luhn_check " +
			"encode unbase64 unhex to_binary try_to_binary aes_encrypt aes_decrypt try_aes_decrypt raise_error assert_true " +
			"from_json from_csv from_xml json_array_length parse_json try_parse_json to_variant_object variant_get try_variant_get " +
			"xpath_boolean xpath_short xpath_int xpath_long xpath_float xpath_double xpath_number " +
			"trunc date_trunc time_trunc time_diff date_part datepart extract next_day timestampadd timestampdiff " +
			"date_add dateadd date_diff datediff convert_timezone from_utc_timestamp to_utc_timestamp " +
			"make_timestamp make_timestamp_ltz try_make_timestamp try_make_timestamp_ltz unix_timestamp to_unix_timestamp " +
			"to_date try_to_date to_time try_to_time to_timestamp try_to_timestamp to_timestamp_ltz to_timestamp_ntz": {nil, takesText},
	}
	rules := map[string]collationRule{}
	for names, rule := range rows {
		for name := range strings.FieldsSeq(names) {
			rules[name] = rule
		}
	}
	return rules
})

// collationRuleOf tells decode of bytes from decode by cases, and concat or reverse of text from those of any array.
func collationRuleOf(call builtin.Call) collationRule {
	rule := collationRules()[call.Name]
	isArray := func(arg ir.Expr) bool { return arg.Type() != nil && arg.Type().Kind == types.ArrayKind }
	switch {
	case call.Name == "decode" && len(call.Args) == 2:
		return collationRule{traits: takesText}
	case (call.Name == "concat" || call.Name == "reverse") && slices.ContainsFunc(call.Args, isArray):
		rule.traits = 0
	}
	return rule
}
