-- An integer literal has only the digits that it shows; a column has all those of its type.
SELECT d + 1 AS a, d + i AS b, d * 100 AS c, d / 3 AS e, d % 2 AS f, d DIV 2 AS g, pmod(-d, 20) AS h, -d AS j, abs(-d) AS k
FROM VALUES (12.34, 1) t(d, i)

SELECT a * b AS product, a / b AS quotient, a + b AS total, a % b AS rest
FROM VALUES (CAST('12345678901234.123456789012345678' AS decimal(38,18)), CAST('-0.000000777777777775' AS decimal(38,18))) t(a, b)

SELECT 99999999999999999999999999999999999999 + x FROM VALUES (1) t(x)

SELECT 1.5 / x FROM VALUES (0) t(x)

SELECT try_divide(1.5, x) AS a, try_multiply(99999999999999999999999999999999999999, x + 2) AS b, try_mod(1.5, x) AS c FROM VALUES (0) t(x)

SELECT round(d, 1) AS a, bround(d, 1) AS b, round(d, -1) AS c, ceil(d) AS e, floor(d) AS f, ceil(d, 1) AS g, floor(d, -2) AS h
FROM VALUES (99.95), (-0.25), (15.00), (NULL) t(d)

SELECT sum(d) AS a, avg(d) AS b, avg(DISTINCT d) AS c, avg(d) FILTER (WHERE d > 5) AS e FROM VALUES (1.00), (1.00), (0.01), (NULL) t(d)

SELECT sum(d) FROM VALUES (99999999999999999999999999999999999999), (1) t(d)

SELECT try_sum(d) AS a, try_avg(d) AS b FROM VALUES (99999999999999999999999999999999999999), (1) t(d)
