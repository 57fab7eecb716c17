-- An integer and a FLOAT meet in DOUBLE. A string takes the widest type of the other side's kind.
SELECT 1Y + 2S AS a, 1 + 2F AS b, 1.5F + 2F AS c, '3' * 2 AS d, '3' * 2.0 AS e, 7 / 2 AS f, 7Y DIV 2Y AS g, -7 % 3 AS h, NULL + NULL AS i
----
a:smallint | b:double | c:float | d:bigint | e:double | f:double | g:bigint | h:int | i:double
3 | 3.0 | 3.5 | 6 | 6.0 | 3.5 | 3 | -1 | NULL

SELECT '3' + '4'
----
sql:1:8: error: [DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE] + works on numbers, not on STRING (SQLSTATE 42K09)
    SELECT '3' + '4'
           ^^^^^^^^^

SELECT '1.5' + 1
----
sql:1:8: error: [CAST_INVALID_INPUT] '1.5' is not a valid BIGINT (SQLSTATE 22018)
    SELECT '1.5' + 1
           ^^^^^ use try_cast to get NULL

SELECT true = 1
----
sql:1:8: error: [DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES] the two sides of = have types that do not mix: BOOLEAN and INT (SQLSTATE 42K09)
    SELECT true = 1
           ^^^^^^^^

SELECT coalesce(NULL, 1, 2.50) AS a, if(true, DATE '2024-02-29', TIMESTAMP_NTZ '2024-01-01') AS b, coalesce('7', 1) AS c,
  CASE WHEN true THEN array(1) ELSE array(0.5, NULL) END AS d, coalesce(INTERVAL 1 DAY, INTERVAL 1 MINUTE) AS e
----
a:decimal(12,2) | b:timestamp_ntz | c:bigint | d:array<decimal(11,1)> | e:interval day to minute
1.00 | 2024-02-29 00:00:00 | 7 | [1.0] | 1 00:00:00.000000000

-- Where 38 digits are too few, those after the point give way.
SELECT coalesce(CAST(0.55 AS decimal(38,30)), CAST(1 AS decimal(37,0))) AS a
----
a:decimal(38,1)
0.6

SELECT CASE WHEN true THEN 1 ELSE DATE '2024-01-01' END
----
sql:1:8: error: [DATATYPE_MISMATCH.DATA_DIFF_TYPES] the values of CASE have no type in common: INT, DATE (SQLSTATE 42K09)
    SELECT CASE WHEN true THEN 1 ELSE DATE '2024-01-01' END
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT '10' > 9 AS a, '10' > '9' AS b, 0.1 = 0.1F AS c, 1 IN ('01', 2) AS d, DATE '2024-01-01' = '2024-1-1' AS e,
  named_struct('x', 1) = named_struct('y', 1) AS f, array(1, NULL) < array(1L, 0) AS g, double('nan') = double('nan') AS h
----
a:boolean | b:boolean | c:boolean | d:boolean | e:boolean | f:boolean | g:boolean | h:boolean
true | false | false | true | true | true | true | true

SELECT map(1, 2) = map(1, 2)
----
sql:1:8: error: [DATATYPE_MISMATCH.INVALID_ORDERING_TYPE] = cannot compare values of type MAP<INT, INT> (SQLSTATE 42K09)
    SELECT map(1, 2) = map(1, 2)
           ^^^^^^^^^^^^^^^^^^^^^

SELECT DATE '2024-02-28' + 2 AS a, DATE '2024-02-28' + INTERVAL 2 DAYS AS b, DATE '2024-02-28' - INTERVAL 1 HOUR AS c,
  INTERVAL 1 YEAR + DATE '2024-02-29' AS d, '2024-03-01' - INTERVAL 1 DAY AS e, '2024-03-01' - DATE '2024-02-01' AS f,
  DATE '2024-02-28' + NULL AS g, '3' * INTERVAL 1 MONTH AS h, TIMESTAMP '2024-01-02 01:00' - DATE '2024-01-01' AS i
----
a:date | b:date | c:timestamp | d:date | e:string | f:interval day | g:timestamp | h:interval year to month | i:interval day to second
2024-03-01 | 2024-03-01 | 2024-02-27 23:00:00 | 2025-02-28 | 2024-02-29 00:00:00 | 29 00:00:00.000000000 | NULL | 0-3 | 1 01:00:00.000000000

SELECT DATE '2024-02-28' + 2L
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] + does not work on DATE and BIGINT: the other side must be an INT or an interval (SQLSTATE 42K09)
    SELECT DATE '2024-02-28' + 2L
           ^^^^^^^^^^^^^^^^^^^^^^

SELECT sqrt()
----
sql:1:8: error: [WRONG_NUM_ARGS.WITHOUT_SUGGESTION] sqrt takes 1 argument, not 0 (SQLSTATE 42605)
    SELECT sqrt()
           ^^^^^^

SELECT sqrt(DATE '2024-01-01')
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 1 of sqrt must be DOUBLE, not DATE (SQLSTATE 42K09)
    SELECT sqrt(DATE '2024-01-01')
           ^^^^^^^^^^^^^^^^^^^^^^^

SELECT sqrt(x => 4)
----
sql:1:8: error: [NAMED_PARAMETERS_NOT_SUPPORTED] sqrt takes its arguments by position only (SQLSTATE 4274K)
    SELECT sqrt(x => 4)
           ^^^^^^^^^^^^

SELECT sqrt(DISTINCT 4)
----
sql:1:8: error: [INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX] sqrt does not take DISTINCT (SQLSTATE 42000)
    SELECT sqrt(DISTINCT 4)
           ^^^^^^^^^^^^^^^^

SELECT colaesce(1, 2)
----
sql:1:8: error: [UNRESOLVED_ROUTINE] no function named `colaesce` (SQLSTATE 42883)
    SELECT colaesce(1, 2)
           ^^^^^^^^^^^^^^ did you mean `coalesce`?

SELECT greatest(1, '2')
----
sql:1:8: error: [DATATYPE_MISMATCH.DATA_DIFF_TYPES] the values of greatest have no type in common: INT, STRING (SQLSTATE 42K09)
    SELECT greatest(1, '2')
           ^^^^^^^^^^^^^^^^

-- An integer is compared exactly with a decimal literal, however many digits that has.
SELECT n, n < 2.5 AS a, n <= -2.5 AS b, 2.5 < n AS c, n >= 2.00000000000000000000000000000000001 AS d, n < 1000.5 AS e
FROM VALUES (-3Y), (-2Y), (2Y), (3Y) t(n)
----
n:tinyint | a:boolean | b:boolean | c:boolean | d:boolean | e:boolean
-2 | true | false | false | false | true
-3 | true | true | false | false | true
2 | true | false | false | false | true
3 | false | false | true | true | true

SELECT int('1'), 1 * 1.0 AS a, +1 * 1.0 AS b
----
1:int | a:decimal(4,1) | b:decimal(13,1)
1 | 1.0 | 1.0

SELECT 1 FROM VALUES ('one') t(s) WHERE s = 1
----
sql:1:41: error: [CAST_INVALID_INPUT] 'one' is not a valid BIGINT (SQLSTATE 22018)
    SELECT 1 FROM VALUES ('one') t(s) WHERE s = 1
                                            ^^^^^ use try_cast to get NULL

SELECT KLL_SKETCH_AGG_BIGINT(100)
----
sql:1:8: error: [UNSUPPORTED_FEATURE] Spark's function `kll_sketch_agg_bigint` is not supported, since sqlc-go lacks KLL sketches (SQLSTATE 0A000)
    SELECT KLL_SKETCH_AGG_BIGINT(100)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^ approx_percentile estimates quantiles

SELECT * FROM (SELECT 1 AS a, 2 AS b) PIVOT (sum(a) FOR b IN (SELECT 2))
----
sql:1:62: error: [UNSUPPORTED_FEATURE] the values of PIVOT cannot come from a query, since they name its columns (SQLSTATE 0A000)
    ...ELECT * FROM (SELECT 1 AS a, 2 AS b) PIVOT (sum(a) FOR b IN (SELECT 2))
                                                                   ^ list them, as in IN ('a', 'b')
