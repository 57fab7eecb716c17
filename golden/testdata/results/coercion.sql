-- An integer and a FLOAT meet in DOUBLE. A string takes the widest type of the other side's kind.
SELECT 1Y + 2S AS a, 1 + 2F AS b, 1.5F + 2F AS c, '3' * 2 AS d, '3' * 2.0 AS e, 7 / 2 AS f, 7Y DIV 2Y AS g, -7 % 3 AS h, NULL + NULL AS i

SELECT '3' + '4'

SELECT '1.5' + 1

SELECT true = 1

SELECT coalesce(NULL, 1, 2.50) AS a, if(true, DATE '2024-02-29', TIMESTAMP_NTZ '2024-01-01') AS b, coalesce('7', 1) AS c,
  CASE WHEN true THEN array(1) ELSE array(0.5, NULL) END AS d, coalesce(INTERVAL 1 DAY, INTERVAL 1 MINUTE) AS e

-- Where 38 digits are too few, those after the point give way.
SELECT coalesce(CAST(0.55 AS decimal(38,30)), CAST(1 AS decimal(37,0))) AS a

SELECT CASE WHEN true THEN 1 ELSE DATE '2024-01-01' END

SELECT '10' > 9 AS a, '10' > '9' AS b, 0.1 = 0.1F AS c, 1 IN ('01', 2) AS d, DATE '2024-01-01' = '2024-1-1' AS e,
  named_struct('x', 1) = named_struct('y', 1) AS f, array(1, NULL) < array(1L, 0) AS g, double('nan') = double('nan') AS h

SELECT map(1, 2) = map(1, 2)

SELECT DATE '2024-02-28' + 2 AS a, DATE '2024-02-28' + INTERVAL 2 DAYS AS b, DATE '2024-02-28' - INTERVAL 1 HOUR AS c,
  INTERVAL 1 YEAR + DATE '2024-02-29' AS d, '2024-03-01' - INTERVAL 1 DAY AS e, '2024-03-01' - DATE '2024-02-01' AS f,
  DATE '2024-02-28' + NULL AS g, '3' * INTERVAL 1 MONTH AS h, TIMESTAMP '2024-01-02 01:00' - DATE '2024-01-01' AS i

SELECT DATE '2024-02-28' + 2L

SELECT sqrt()

SELECT sqrt(DATE '2024-01-01')

SELECT sqrt(x => 4)

SELECT sqrt(DISTINCT 4)

SELECT colaesce(1, 2)

SELECT greatest(1, '2')

-- An integer is compared exactly with a decimal literal, however many digits that has.
SELECT n, n < 2.5 AS a, n <= -2.5 AS b, 2.5 < n AS c, n >= 2.00000000000000000000000000000000001 AS d, n < 1000.5 AS e
FROM VALUES (-3Y), (-2Y), (2Y), (3Y) t(n)

SELECT int('1'), 1 * 1.0 AS a, +1 * 1.0 AS b

SELECT 1 FROM VALUES ('one') t(s) WHERE s = 1
