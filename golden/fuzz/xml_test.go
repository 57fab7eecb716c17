package fuzz

import "testing"

func FuzzXML(f *testing.F) {
	const read = "from_xml(:a, '_k INT, b ARRAY<STRUCT<_u: STRING, _VALUE: DOUBLE>>, c STRING')"
	holds(f, [][2]string{{`<a k="1"><b u="&lt;">2.5</b><b/><c><![CDATA[x]]><d/></c><!--n--></a>`, "//b[@u and . > 1]/following::*[last()]"}},
		"from_xml(to_xml("+read+"), typeof("+read+")) = "+read,
		"startswith(schema_of_xml(:a), 'STRUCT<')", "length(to_json(from_xml(:a, 'VARIANT'))) > 0",
		"(size(xpath(:a, :b)) > 0) = xpath_boolean(:a, :b)")
}
