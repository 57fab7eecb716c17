-- Fields are sorted, and a number stays exact unless it has an exponent or more than 38 digits.
SELECT j, parse_json(j) AS v, schema_of_variant(parse_json(j)) AS s
FROM VALUES ('{"b":1.50,"a":[true,null]}'), ('100.00'), ('1e2'), ('12345678901234567890'), ('"x"'), ('null'), ('[1,1.5]'), ('[1,"a"]'),
  ('[{"a":1},{"b":[]},{"a":2e0}]'), ('{"a b":{}}'), (NULL) t(j) ORDER BY j
----
j:string | v:variant | s:string
NULL | NULL | NULL
"x" | "x" | STRING
100.00 | 100 | DECIMAL(3,0)
12345678901234567890 | 12345678901234567890 | DECIMAL(20,0)
1e2 | 100.0 | DOUBLE
[1,"a"] | [1,"a"] | ARRAY<VARIANT>
[1,1.5] | [1,1.5] | ARRAY<DECIMAL(21,1)>
[{"a":1},{"b":[]},{"a":2e0}] | [{"a":1},{"b":[]},{"a":2.0}] | ARRAY<OBJECT<a: DOUBLE, b: ARRAY<VOID>>>
null | null | VOID
{"a b":{}} | {"a b":{}} | OBJECT<`a b`: OBJECT<>>
{"b":1.50,"a":[true,null]} | {"a":[true,null],"b":1.5} | OBJECT<a: ARRAY<BOOLEAN>, b: DECIMAL(2,1)>

SELECT j, try_parse_json(j) AS v FROM VALUES (''), ('{a:1}'), ('NaN'), ('{"a":1,"a":2}'), ('[1] rest') t(j) ORDER BY j
----
j:string | v:variant
 | NULL
NaN | NULL
[1] rest | [1]
{"a":1,"a":2} | NULL
{a:1} | NULL

SELECT parse_json(j) FROM VALUES ('{"a":1,"a":2}') t(j)
----
sql:1:8: error: [MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION] cannot read '{"a":1,"a":2}' as JSON: an object of a VARIANT has the field "a" twice (SQLSTATE 22023)
    SELECT parse_json(j) FROM VALUES ('{"a":1,"a":2}') t(j)
           ^^^^^^^^^^^^^ use try_parse_json to get NULL

SELECT v:a.b[1], v:['c d'], v:a.b[0]::int + 1 AS n, v:A, v:a.b[2] IS NULL AS missing, is_variant_null(v:a.b[1]) AS json_null, (v:a):b::array<int>
FROM (SELECT parse_json(j) AS v FROM VALUES ('{"a":{"b":[1,null]},"c d":"x"}') t(j))
----
b:variant | c d:variant | n:int | A:variant | missing:boolean | json_null:boolean | b:array<int>
null | "x" | 2 | NULL | true | true | [1,null]

SELECT p, variant_get(parse_json('{"a":[{"b":7}],"":1}'), p, 'string') AS part
FROM VALUES ('$'), ('$.a[0].b'), ('$["a"][0]'), ('$[""]'), ('$.a.b'), ('$[0]'), (NULL) t(p) ORDER BY p
----
p:string | part:string
NULL | NULL
$ | {"":1,"a":[{"b":7}]}
$.a.b | NULL
$.a[0].b | 7
$[""] | 1
$["a"][0] | {"b":7}
$[0] | NULL

SELECT try_variant_get(parse_json('1'), p) FROM VALUES ('$[*]') t(p)
----
sql:1:8: error: [INVALID_VARIANT_GET_PATH] "$[*]" is not a path into a VARIANT (SQLSTATE 22023)
    SELECT try_variant_get(parse_json('1'), p) FROM VALUES ('$[*]') t(p)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ write $ and then steps, such as $.name, $['a name'] or $[0]

SELECT j, try_cast(v AS BOOLEAN) AS b, try_cast(v AS TINYINT) AS i, try_cast(v AS DECIMAL(4,1)) AS d, try_cast(v AS DOUBLE) AS f,
  try_cast(v AS STRING) AS s, try_cast(v AS DATE) AS day, try_cast(v AS TIMESTAMP) AS ts
FROM (SELECT j, parse_json(j) AS v FROM VALUES ('true'), ('300'), ('1.55'), ('"1"'), ('"2020-01-02"'), ('9223372036854775807'), ('[1]'), ('null') t(j))
ORDER BY j
----
j:string | b:boolean | i:tinyint | d:decimal(4,1) | f:double | s:string | day:date | ts:timestamp
"1" | true | 1 | 1.0 | 1.0 | 1 | NULL | NULL
"2020-01-02" | NULL | NULL | NULL | NULL | 2020-01-02 | 2020-01-02 | 2020-01-02 00:00:00
1.55 | true | 1 | 1.6 | 1.55 | 1.55 | NULL | 1970-01-01 00:00:01.55
300 | true | NULL | 300.0 | 300.0 | 300 | NULL | 1970-01-01 00:05:00
9223372036854775807 | true | NULL | NULL | 9.223372036854776E18 | 9223372036854775807 | NULL | NULL
[1] | NULL | NULL | NULL | NULL | [1] | NULL | NULL
null | NULL | NULL | NULL | NULL | NULL | NULL | NULL
true | true | 1 | 1.0 | 1.0 | true | NULL | NULL

SELECT parse_json(j):n::int FROM VALUES ('{"n":"lots"}') t(j)
----
sql:1:8: error: [INVALID_VARIANT_CAST] the VARIANT "lots" cannot be cast to INT (SQLSTATE 22023)
    SELECT parse_json(j):n::int FROM VALUES ('{"n":"lots"}') t(j)
           ^^^^^^^^^^^^^^^^^^^^ use try_cast or try_variant_get to get NULL

SELECT try_cast(v AS STRUCT<a: ARRAY<INT>, A: INT, b: VARIANT>) AS s, CAST(v AS MAP<STRING, STRING>) AS m, CAST(array(v:b, v:a[0]) AS ARRAY<INT>) AS a
FROM (SELECT parse_json(j) AS v FROM VALUES ('{"b":null,"a":[1,"x"]}') t(j))
----
s:struct<a:array<int>,A:int,b:variant> | m:map<string,string> | a:array<int>
{"a":[1,null],"A":null,"b":null} | {"a":"[1,"x"]","b":null} | [null,1]

SELECT array(DATE '2020-01-02'::variant, TIMESTAMP_NTZ '2020-01-02 03:04:05.60'::variant, X'0102FF'::variant, double('NaN')::variant, '{}'::variant)::variant AS a,
  to_variant_object(named_struct('b', map('k', array(id, NULL)), 'a', parse_json('{"z":1}'))) AS o FROM range(1)
----
a:variant | o:variant
["2020-01-02","2020-01-02 03:04:05.6","AQL/","NaN","{}"] | {"a":{"z":1},"b":{"k":[0,null]}}

SELECT CAST(named_struct('a', 1) AS VARIANT)
----
sql:1:8: error: [DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION] cannot cast STRUCT<a: INT> to VARIANT (SQLSTATE 42K09)
    SELECT CAST(named_struct('a', 1) AS VARIANT)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT j, e.* FROM VALUES ('{"y":[1],"x":null}'), ('["a"]'), ('7'), (NULL) t(j), LATERAL variant_explode_outer(parse_json(j)) e ORDER BY j, pos
----
j:string | pos:int | key:string | value:variant
NULL | NULL | NULL | NULL
7 | NULL | NULL | NULL
["a"] | 0 | NULL | "a"
{"y":[1],"x":null} | 0 | x | null
{"y":[1],"x":null} | 1 | y | [1]

SELECT k, schema_of_variant_agg(parse_json(j)) AS s
FROM VALUES (1, '{"a":1,"b":"x"}'), (1, '{"a":0.25,"c":[null]}'), (1, '{"b":2}'), (2, NULL), (3, '"a"'), (3, '"b"') t(k, j) GROUP BY k ORDER BY k
----
k:int | s:string
1 | OBJECT<a: DECIMAL(22,2), b: VARIANT, c: ARRAY<VOID>>
2 | VOID
3 | STRING

SELECT from_json(j, 'a VARIANT, b ARRAY<VARIANT>') AS s, from_json(j, 'VARIANT') AS v, to_json(from_json(j, 'v VARIANT', map('singleVariantColumn', 'v'))) AS whole
FROM VALUES ('{"a":null,"b":[null,{"c":1}]}'), ('{''a'':NaN}'), ('{"a":{"x":1,"x":2}}') t(j) ORDER BY j
----
s:struct<a:variant,b:array<variant>> | v:variant | whole:string
{"a":null,"b":[null,{"c":1}]} | {"a":null,"b":[null,{"c":1}]} | {"v":{"a":null,"b":[null,{"c":1}]}}
{"a":null,"b":null} | NULL | {}
{"a":"NaN","b":null} | {"a":"NaN"} | {"v":{"a":"NaN"}}

SELECT from_csv(line, 'a VARIANT, b VARIANT, c VARIANT') AS s, from_csv(line, 'v VARIANT', map('singleVariantColumn', 'v')) AS whole
FROM VALUES ('1.50,2020-01-02,') t(line)
----
s:struct<a:variant,b:variant,c:variant> | whole:struct<v:variant>
{"a":1.5,"b":"2020-01-02","c":null} | {"v":{"_c0":1.5,"_c1":"2020-01-02","_c2":null}}

SELECT parse_json('1') = parse_json('1')
----
sql:1:8: error: [DATATYPE_MISMATCH.INVALID_ORDERING_TYPE] = cannot compare values of type VARIANT (SQLSTATE 42K09)
    SELECT parse_json('1') = parse_json('1')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT 1 FROM range(1) GROUP BY array(id::variant)
----
sql:1:33: error: [GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE] a value of type ARRAY<VARIANT> cannot stand in GROUP BY (SQLSTATE 42822)
    SELECT 1 FROM range(1) GROUP BY array(id::variant)
                                    ^^^^^^^^^^^^^^^^^^ cast it, as in v:name::string, or use to_json

SELECT id::variant FROM range(1) UNION SELECT parse_json('1')
----
sql:1:34: error: [UNSUPPORTED_FEATURE.SET_OPERATION_ON_VARIANT_TYPE] a value of type VARIANT cannot be compared, as that of `id` would be (SQLSTATE 0A000)
    SELECT id::variant FROM range(1) UNION SELECT parse_json('1')
                                     ^^^^^ cast it, as in v:name::string, or use to_json

SELECT count(DISTINCT id::variant) FROM range(1)
----
sql:1:8: error: [DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE] count cannot tell values of VARIANT apart: cast them, or use to_json (SQLSTATE 42K09)
    SELECT count(DISTINCT id::variant) FROM range(1)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT map(parse_json('1'), 1)
----
sql:1:8: error: [DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE] the key of a map cannot be or hold a map or a VARIANT, as VARIANT does (SQLSTATE 42K09)
    SELECT map(parse_json('1'), 1)
           ^^^^^^^^^^^^^^^^^^^^^^^

EXECUTE IMMEDIATE 'CREATE TABLE defaulted (v VARIANT DEFAULT ?) USING parquet' USING parse_json('[1]')
----
sql:1:62: error: [INVALID_DEFAULT_VALUE.UNRESOLVED_EXPRESSION] a table keeps a default's text, so that cannot have a parameter (SQLSTATE 42623)
    ...                 CREATE TABLE defaulted (v VARIANT DEFAULT  :`1` ) USING parquet
                                                                   ^^^^
