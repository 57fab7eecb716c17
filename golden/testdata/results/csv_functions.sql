SELECT from_csv(line, 'n INT, s STRING, bad STRING', map('columnNameOfCorruptRecord', 'bad')) AS parsed
FROM VALUES ('1,"a,\\"b"'), ('x,y'), ('1'), ('1,2,3'), (',""'), ('2,"stray"quote'), (NULL) AS t(line)
----
parsed:struct<n:int,s:string,bad:string>
NULL
{"n":1,"s":"2","bad":"1,2,3"}
{"n":1,"s":"a,"b","bad":null}
{"n":1,"s":null,"bad":"1"}
{"n":2,"s":""stray"quote","bad":null}
{"n":null,"s":"y","bad":"x,y"}
{"n":null,"s":null,"bad":null}

SELECT from_csv('1,2', 'n INT', map('mode', 'FAILFAST'))
----
sql:1:8: error: [MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION] malformed record '1,2': the number of fields is 2, not 1 (SQLSTATE 22023)
    SELECT from_csv('1,2', 'n INT', map('mode', 'FAILFAST'))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ set the option `mode` to PERMISSIVE to get NULL for what cannot be read

SELECT from_csv('1', 'a ARRAY<INT>')
----
sql:1:8: error: [UNSUPPORTED_DATATYPE] CSV cannot hold the field `a`, which is ARRAY<INT> (SQLSTATE 0A000)
    SELECT from_csv('1', 'a ARRAY<INT>')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT from_csv(' NA ; "a""b" ; 29/02/2024 ; 1,234.565 ; -Inf',
  'n INT, s STRING, d DATE, m DECIMAL(6, 2), f DOUBLE', map('sep', ';', 'escape', '"', 'nullValue', 'NA', 'dateFormat', 'dd/MM/yyyy', 'ignoreLeadingWhiteSpace', 'true', 'ignoreTrailingWhiteSpace', 'true')) AS parsed
----
parsed:struct<n:int,s:string,d:date,m:decimal(6,2),f:double>
{"n":null,"s":"a"b","d":2024-02-29,"m":1234.57,"f":-Infinity}

SELECT to_csv(struct(' a ', 'b,c', 'say "hi"', '', NULL, 1.50, DATE '2024-02-29', array(1, 2), map('k', 'v'))) AS line
----
line:string
a,"b,c","say \"hi\"","",,1.50,2024-02-29,"[1, 2]",{k -> v}

SELECT to_csv(struct('say "hi"', NULL, 1), map('sep', '|', 'escape', '"', 'nullValue', 'NA', 'quoteAll', 'true')) AS line
----
line:string
"say ""hi"""|"NA"|"1"

SELECT schema_of_csv('1,5000000000,123456789012345678901,1.5,TRUE,2024-02-29,2024-02-29T01:02:03,,text') AS inferred
----
inferred:string
STRUCT<_c0: INT, _c1: BIGINT, _c2: DECIMAL(21,0), _c3: DOUBLE, _c4: BOOLEAN, _c5: DATE, _c6: TIMESTAMP, _c7: STRING, _c8: STRING>

SELECT from_csv('1', 'a INT', map('unescapedQuoteHandling', 'SKIP_VALUE'))
----
sql:1:8: error: [UNSUPPORTED_FEATURE.FORMAT_OPTION] the option `unescapedQuoteHandling` = "SKIP_VALUE" is not supported (SQLSTATE 0A000)
    SELECT from_csv('1', 'a INT', map('unescapedQuoteHandling', 'SKIP_V...
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
