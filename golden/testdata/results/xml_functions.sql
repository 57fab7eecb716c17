SELECT from_xml(doc, '_id INT, item ARRAY<STRUCT<_sku: STRING, _VALUE: INT>>, Paid DATE, bad STRING', map('columnNameOfCorruptRecord', 'bad')) AS parsed
FROM VALUES ('<o id="1"><item sku="a">2</item><paid> 2026-03-01 </paid><item/></o>'), ('<o id="2"><item>3</item><item>many</item><paid>2026-03-02</paid></o>'),
  ('<o id="3"><item>'), (''), (NULL) AS t(doc)
----
parsed:struct<_id:int,item:array<struct<_sku:string,_VALUE:int>>,Paid:date,bad:string>
NULL
{"_id":1,"item":[{"_sku":"a","_VALUE":2},{"_sku":null,"_VALUE":null}],"Paid":2026-03-01,"bad":null}
{"_id":2,"item":[{"_sku":null,"_VALUE":3}],"Paid":null,"bad":"<o id="2"><item>3</item><item>many</item><paid>2026-03-02</paid></o>"}
{"_id":null,"item":null,"Paid":null,"bad":""}
{"_id":null,"item":null,"Paid":null,"bad":"<o id="3"><item>"}

SELECT from_xml('<r><note>see <b k="v">this</b></note><e/><n/><m u="1"><x>2</x><x>3</x></m><p>1,200.5</p><on>1</on></r>',
  'note STRING, e STRING, n INT, m MAP<STRING, INT>, p DOUBLE, on BOOLEAN') AS parsed
----
parsed:struct<note:string,e:string,n:int,m:map<string,int>,p:double,on:boolean>
{"note":"see <b k="v">this</b>","e":"","n":null,"m":{"_u":1,"x":3},"p":1200.5,"on":true}

SELECT from_xml('<r xmlns:n="u" n:k="-"><n:a> x </n:a><b>1</b><c>2</c></r>', 'at_k STRING, a STRING, rest ARRAY<STRING>',
  map('ignoreNamespace', 'true', 'attributePrefix', 'at_', 'nullValue', '-', 'ignoreSurroundingSpaces', 'false', 'wildcardColName', 'rest')) AS parsed
----
parsed:struct<at_k:string,a:string,rest:array<string>>
{"at_k":null,"a":" x ","rest":["1","2"]}

SELECT from_xml('<r k="1"><a>2.50</a><a>true</a><b/>text</r>', 'VARIANT') AS parsed, to_xml(from_xml('<r k="1"><a>2</a><a>x</a></r>', 'VARIANT')) AS written
----
parsed:variant | written:string
{"_VALUE":"text","_k":1,"a":[2.5,true],"b":null} | <ROW k="1">\n    <a>2</a>\n    <a>x</a>\n</ROW>

SELECT from_xml('<r><a>x</a></r>', 'a INT', map('mode', 'FAILFAST'))
----
sql:1:8: error: [MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION] malformed record '<r><a>x</a></r>': in a, cannot read 'x' as INT (SQLSTATE 22023)
    SELECT from_xml('<r><a>x</a></r>', 'a INT', map('mode', 'FAILFAST')...
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ set the option `mode` to PERMISSIVE to get NULL for what cannot be read

SELECT from_xml('<r/>', 'a INT', map('rowValidationXSDPath', 'r.xsd'))
----
sql:1:8: error: [UNSUPPORTED_FEATURE.FORMAT_OPTION] the option `rowValidationXSDPath` = "r.xsd" is not supported (SQLSTATE 0A000)
    SELECT from_xml('<r/>', 'a INT', map('rowValidationXSDPath', 'r.xsd...
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT from_xml('<r/>', 'ARRAY<INT>')
----
sql:1:8: error: [DATATYPE_MISMATCH.INVALID_XML_SCHEMA] the schema of from_xml must be a struct or VARIANT, not ARRAY<INT> (SQLSTATE 42K09)
    SELECT from_xml('<r/>', 'ARRAY<INT>')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT schema_of_xml('<r id="1"><a u="m">1</a><a>2.5</a><d>2026-01-02</d><t>2026-01-02T03:04:05Z</t><e/><x>1</x><X><y/></X></r>') AS inferred,
  schema_of_xml('<r><p>1.50</p></r>', map('prefersDecimal', 'true')) AS exact, schema_of_xml('<r>') AS broken
----
inferred:string | exact:string | broken:string
STRUCT<_id: BIGINT, a: ARRAY<STRUCT<_VALUE: DOUBLE, _u: STRING>>, d: DATE, e: STRING, t: TIMESTAMP, x: ARRAY<STRING>> | STRUCT<p: DECIMAL(3,2)> | STRUCT<_corrupt_record: STRING>

SELECT to_xml(named_struct('_id', id, 'tag', array('a<b', NULL, ''), 'size', named_struct('_unit', '"cm"', '_VALUE', 1.5), 'grid', array(array(1, 2)),
  'gone', NULL, 'm', map('k', DATE'2026-01-02'))) AS written
FROM range(1)
----
written:string
<ROW id="0">\n    <tag>a&lt;b</tag>\n    <tag></tag>\n    <size unit="&quot;cm&quot;">1.5</size>\n    <grid>\n        <item>1</item>\n        <item>2</item>\n    </grid>\n    <m>\n        <k>2026-01-02</k>\n    </m>\n</ROW>

SELECT to_xml(named_struct('a', NULL), map('rowTag', 'r', 'nullValue', 'none', 'indent', '')) = '<r><a>none</a></r>\n' AS compact
----
compact:boolean
true

SELECT to_xml(named_struct('m', map('a><b', 1)))
----
sql:1:8: error: [FAILED_FUNCTION_CALL] cannot write XML: 'a><b' is not the name of an element or an attribute (SQLSTATE 38000)
    SELECT to_xml(named_struct('m', map('a><b', 1)))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT to_xml(named_struct('a', chr(1)))
----
sql:1:8: error: [FAILED_FUNCTION_CALL] cannot write XML: it cannot hold the character U+0001 (SQLSTATE 38000)
    SELECT to_xml(named_struct('a', chr(1)))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT xpath(doc, '//b/text()') AS texts, xpath(doc, 'a/b') AS elements, xpath_string(doc, 'a/b[@k="2"]') AS picked, xpath_boolean(doc, 'a/c') AS has_c,
  xpath_int(doc, 'sum(a/b)') AS total, xpath_double(doc, 'a/b') AS first
FROM VALUES ('<a><b k="1">1.5</b><b k="2">2</b></a>'), ('<n:a><c><b>x</b></c></n:a>'), (''), (NULL) AS t(doc)
----
texts:array<string> | elements:array<string> | picked:string | has_c:boolean | total:int | first:double
NULL | NULL | NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL | NULL | NULL
["1.5","2"] | [null,null] | 2 | false | 3 | 1.5
["x"] | [] |  | true | 0 | NaN

SELECT xpath_short(doc, 'a') AS s, xpath_int(doc, 'a') AS i, xpath_long(doc, 'a') AS l, xpath_float(doc, 'a') AS f, xpath_number(doc, 'a') AS n
FROM VALUES ('<a>70000.9</a>'), ('<a>-99999999999999999999</a>'), ('<a>1e3</a>') AS t(doc)
----
s:smallint | i:int | l:bigint | f:float | n:double
0 | -2147483648 | -9223372036854775808 | -1.0E20 | -1.0E20
0 | 0 | 0 | NaN | NaN
4464 | 70000 | 70000 | 70000.9 | 70000.9

SELECT xpath_string('<a><b></a>', 'a')
----
sql:1:8: error: [MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION] '<a><b></a>' is not XML: <b> is closed by </a> (SQLSTATE 22023)
    SELECT xpath_string('<a><b></a>', 'a')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT xpath_string('<a/>', 'a[')
----
sql:1:8: error: [FAILED_FUNCTION_CALL] cannot use the XPath 'a[': expected a step or a value, but found its end (SQLSTATE 38000)
    SELECT xpath_string('<a/>', 'a[')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT xpath('<a/>', 'count(a)')
----
sql:1:8: error: [FAILED_FUNCTION_CALL] cannot use the XPath 'count(a)': it gives a value rather than nodes, so use xpath_string or its kin (SQLSTATE 38000)
    SELECT xpath('<a/>', 'count(a)')
           ^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT xpath_string('<a/>', string(id)) FROM range(1)
----
sql:1:8: error: [DATATYPE_MISMATCH.NON_FOLDABLE_INPUT] argument 2 of xpath_string must be a constant (SQLSTATE 42K09)
    SELECT xpath_string('<a/>', string(id)) FROM range(1)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT xpath_string(doc, 'order/item[@sku = "b"]') AS quantity,
       from_xml(doc, '_id INT, item ARRAY<STRUCT<_sku: STRING, _VALUE: INT>>') AS parsed
FROM VALUES ('<order id="7"><item sku="a">2</item><item sku="b">5</item></order>') AS t(doc)
----
quantity:string | parsed:struct<_id:int,item:array<struct<_sku:string,_VALUE:int>>>
5 | {"_id":7,"item":[{"_sku":"a","_VALUE":2},{"_sku":"b","_VALUE":5}]}
