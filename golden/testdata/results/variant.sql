-- Fields are sorted, and a number stays exact unless it has an exponent or more than 38 digits.
SELECT j, parse_json(j) AS v, schema_of_variant(parse_json(j)) AS s
FROM VALUES ('{"b":1.50,"a":[true,null]}'), ('100.00'), ('1e2'), ('12345678901234567890'), ('"x"'), ('null'), ('[1,1.5]'), ('[1,"a"]'),
  ('[{"a":1},{"b":[]},{"a":2e0}]'), ('{"a b":{}}'), (NULL) t(j) ORDER BY j
----

SELECT j, try_parse_json(j) AS v FROM VALUES (''), ('{a:1}'), ('NaN'), ('{"a":1,"a":2}'), ('[1] rest') t(j) ORDER BY j
----

SELECT parse_json(j) FROM VALUES ('{"a":1,"a":2}') t(j)
----

SELECT v:a.b[1], v:['c d'], v:a.b[0]::int + 1 AS n, v:A, v:a.b[2] IS NULL AS missing, is_variant_null(v:a.b[1]) AS json_null, (v:a):b::array<int>
FROM (SELECT parse_json(j) AS v FROM VALUES ('{"a":{"b":[1,null]},"c d":"x"}') t(j))
----

SELECT p, variant_get(parse_json('{"a":[{"b":7}],"":1}'), p, 'string') AS part
FROM VALUES ('$'), ('$.a[0].b'), ('$["a"][0]'), ('$[""]'), ('$.a.b'), ('$[0]'), (NULL) t(p) ORDER BY p
----

SELECT try_variant_get(parse_json('1'), p) FROM VALUES ('$[*]') t(p)
----

SELECT j, try_cast(v AS BOOLEAN) AS b, try_cast(v AS TINYINT) AS i, try_cast(v AS DECIMAL(4,1)) AS d, try_cast(v AS DOUBLE) AS f,
  try_cast(v AS STRING) AS s, try_cast(v AS DATE) AS day, try_cast(v AS TIMESTAMP) AS ts
FROM (SELECT j, parse_json(j) AS v FROM VALUES ('true'), ('300'), ('1.55'), ('"1"'), ('"2020-01-02"'), ('9223372036854775807'), ('[1]'), ('null') t(j))
ORDER BY j
----

SELECT parse_json(j):n::int FROM VALUES ('{"n":"lots"}') t(j)
----

SELECT try_cast(v AS STRUCT<a: ARRAY<INT>, A: INT, b: VARIANT>) AS s, CAST(v AS MAP<STRING, STRING>) AS m, CAST(array(v:b, v:a[0]) AS ARRAY<INT>) AS a
FROM (SELECT parse_json(j) AS v FROM VALUES ('{"b":null,"a":[1,"x"]}') t(j))
----

SELECT array(DATE '2020-01-02'::variant, TIMESTAMP_NTZ '2020-01-02 03:04:05.60'::variant, X'0102FF'::variant, double('NaN')::variant, '{}'::variant)::variant AS a,
  to_variant_object(named_struct('b', map('k', array(id, NULL)), 'a', parse_json('{"z":1}'))) AS o FROM range(1)
----

SELECT CAST(named_struct('a', 1) AS VARIANT)
----

SELECT j, e.* FROM VALUES ('{"y":[1],"x":null}'), ('["a"]'), ('7'), (NULL) t(j), LATERAL variant_explode_outer(parse_json(j)) e ORDER BY j, pos
----

SELECT k, schema_of_variant_agg(parse_json(j)) AS s
FROM VALUES (1, '{"a":1,"b":"x"}'), (1, '{"a":0.25,"c":[null]}'), (1, '{"b":2}'), (2, NULL), (3, '"a"'), (3, '"b"') t(k, j) GROUP BY k ORDER BY k
----

SELECT from_json(j, 'a VARIANT, b ARRAY<VARIANT>') AS s, from_json(j, 'VARIANT') AS v, to_json(from_json(j, 'v VARIANT', map('singleVariantColumn', 'v'))) AS whole
FROM VALUES ('{"a":null,"b":[null,{"c":1}]}'), ('{''a'':NaN}'), ('{"a":{"x":1,"x":2}}') t(j) ORDER BY j
----

SELECT from_csv(line, 'a VARIANT, b VARIANT, c VARIANT') AS s, from_csv(line, 'v VARIANT', map('singleVariantColumn', 'v')) AS whole
FROM VALUES ('1.50,2020-01-02,') t(line)
----

SELECT parse_json('1') = parse_json('1')
----

SELECT 1 FROM range(1) GROUP BY array(id::variant)
----

SELECT id::variant FROM range(1) UNION SELECT parse_json('1')
----

SELECT count(DISTINCT id::variant) FROM range(1)
----

SELECT map(parse_json('1'), 1)
----

