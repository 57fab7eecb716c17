SELECT x + 1 FROM VALUES (2147483647) t(x)

SELECT abs(x) FROM VALUES (-128Y) t(x)

-- A try_ function covers its own conversions, but not the errors of its arguments.
SELECT try_add(x, 1) AS a, try_subtract(-x, 2) AS b, try_multiply(x, 1) AS c, try_divide(x, 0) AS d, try_add(s, 1) AS e
FROM VALUES (2147483647, 'x') t(x, s)

SELECT try_add(x + 1, 1) FROM VALUES (2147483647) t(x)

SELECT x, round(x, 2) AS a, bround(x) AS b, ceil(x) AS c, floor(x) AS d, rint(x) AS e, sign(x) AS f, pmod(x, 2) AS g, nanvl(x, 0) AS h
FROM VALUES (1.005D), (-2.5D), (1e30), (double('nan')), (NULL) t(x)

SELECT round(n, -1) AS a, bround(n, -1) AS b, round(n, 3) AS c, pmod(n, 7) AS d, pmod(n, -7) AS e FROM VALUES (-25) t(n)

SELECT round(n, -1) FROM VALUES (125Y) t(n)

SELECT log10(1000) AS a, pow(10, 15) AS b, pow(-2, 3) AS c, log(2, 8) AS d, ln(0) AS e, sqrt(-1) AS f, cbrt(27) AS g, hypot(5, 12) AS h,
  degrees(acos(-1)) AS i, exp(0) AS j, factorial(20) AS k, factorial(21) AS l

SELECT x, width_bucket(x, 0, 10, 4) AS up, width_bucket(x, 10, 0, 4) AS down FROM VALUES (-1), (0), (5), (10) t(x)

SELECT bin(-2) AS a, hex(255) AS b, hex('é') AS c, string(unhex('4869')) AS d, unhex('4g') AS e, conv('zz', 36, 2) AS f,
  conv('-1', 10, 16) AS g, conv('ffffffffffffffff', 16, -10) AS h, conv('129', 8, 10) AS i

SELECT a & b AS `and`, a | b AS `or`, a ^ b AS xor, ~a AS `not`, a << 33 AS l, a >> 1 AS r, a >>> 28 AS u, bit_count(a) AS n, bit_get(b, 1) AS g
FROM VALUES (-6, 3L) t(a, b)

SELECT bit_get(1Y, 8)

SELECT rand(7) AS a, rand(7) AS b, uniform(0, 100, 7) AS c FROM VALUES (1), (2)

SELECT bool_and(r >= 0 AND r < 1) AS within, count(DISTINCT r) AS different FROM (SELECT rand() AS r FROM range(50))

-- A branch that is not taken is not evaluated.
SELECT if(x = 0, -1, 6 DIV x) AS a, coalesce(x, 1 DIV 0) AS b, nvl2(x, 1, 1 DIV 0) AS c, nullifzero(x) AS d, nullif(x, 2.0) AS e,
  zeroifnull(nullif(x, 2)) AS f, x + 1 BETWEEN 2 AND 3 AS g, typeof(1 DIV 0) AS h
FROM VALUES (0), (2) t(x)

SELECT greatest(a, b, 1.5) AS a, least(a, b) AS b, greatest(string(a), string(b)) AS c, least(array(a), array(b)) AS d,
  greatest(a, double('nan')) AS e
FROM VALUES (1, 10), (NULL, 2), (NULL, NULL) t(a, b)

SELECT count(*) AS a, count(x) AS b, count(x, y) AS c, count(DISTINCT x, y) AS d, sum(x) AS e, avg(x) AS f, sum(y) AS g, min(array(x)) AS h
FROM VALUES (1, '2'), (1, '2'), (4, NULL), (NULL, '0.5') t(x, y)

SELECT avg(x) AS a, try_sum(x) AS b FROM VALUES (9223372036854775807), (9223372036854775807) t(x)

SELECT sum(m) AS a, avg(m) AS b, sum(d) AS c, avg(d) AS e FROM VALUES (INTERVAL 1 YEAR, INTERVAL 1 DAY), (INTERVAL 2 YEARS, INTERVAL 2 DAYS) t(m, d)

SELECT sum(id) AS a, avg(id) AS b, count(id) AS c FROM range(0)
