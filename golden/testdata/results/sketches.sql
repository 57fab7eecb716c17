SELECT id % 3 AS g, hll_sketch_estimate(hll_sketch_agg(id % 100)) AS few, hll_sketch_estimate(hll_sketch_agg(string(id), 8)) AS many,
  theta_sketch_estimate(theta_sketch_agg(id, 8)) AS sampled
FROM range(0, 30000, 1, 4) GROUP BY g
----
g:bigint | few:bigint | many:bigint | sampled:bigint
0 | 100 | 9465 | 11048
1 | 100 | 10386 | 10048
2 | 100 | 9973 | 9733

SELECT hll_sketch_estimate(hll_union_agg(h)) AS hll, theta_sketch_estimate(theta_union_agg(t)) AS theta,
  theta_sketch_estimate(theta_intersection_agg(shared)) AS shared
FROM (SELECT hll_sketch_agg(id) AS h, theta_sketch_agg(id) AS t, theta_sketch_agg(id % 49) AS shared FROM range(0, 20000, 1, 4) GROUP BY id % 5)
----
hll:bigint | theta:bigint | shared:bigint
20253 | 19994 | 49

SELECT theta_sketch_estimate(theta_union(a, b, 9)) AS either, theta_sketch_estimate(theta_intersection(a, b)) AS both,
  theta_sketch_estimate(theta_difference(a, b)) AS only_a
FROM (SELECT theta_sketch_agg(id) AS a, theta_sketch_agg(id + 4000) AS b FROM range(10000))
----
either:bigint | both:bigint | only_a:bigint
15260 | 5855 | 4043

SELECT hex(hll_sketch_agg(id, 5)) AS hll, hex(theta_sketch_agg(id)) AS theta, hll_sketch_estimate(hll_union_agg(CAST(NULL AS BINARY))) AS none FROM range(0)
----
hll:string | theta:string | none:bigint
02010705030400080000000000000000000000000000000000000000000000000000000000000000 | 01030300001E0000 | 0

SELECT hex(theta_sketch_agg(d)) AS doubles, hex(theta_sketch_agg(a)) AS arrays, hex(theta_sketch_agg(s)) AS strings
FROM VALUES (0D, array(1, NULL), ''), (-0D, array(1, 0), 'é'), (double('NaN'), array(), NULL) AS t(d, a, s)
----
doubles:string | arrays:string | strings:string
0104033D011ACC930254422226B2F4C7AD6F0F210600B4BC00 | 01030300003ACC9315F97DCBBD86A105 | 01030300003ACC93C67EF0665B33013F

SELECT id, hll_sketch_estimate(hll_sketch_agg(id % 3) OVER recent) AS hll, theta_sketch_estimate(theta_sketch_agg(id % 2) OVER recent) AS theta
FROM range(5) WINDOW recent AS (ORDER BY id ROWS 3 PRECEDING)
----
id:bigint | hll:bigint | theta:bigint
0 | 1 | 1
1 | 2 | 2
2 | 3 | 2
3 | 3 | 2
4 | 3 | 2

SELECT hll_sketch_estimate(hll_union(hll_sketch_agg(id, 10), hll_sketch_agg(id + 5000, 6), true)) AS n FROM range(0, 10000, 1, 4)
----
n:bigint
14329

SELECT hll_union(hll_sketch_agg(id, 10), hll_sketch_agg(id, 6)) FROM range(1)
----
sql:1:8: error: [HLL_UNION_DIFFERENT_LG_K] the sketches differ in their lg_k, which is 6 and 10 (SQLSTATE 22000)
    SELECT hll_union(hll_sketch_agg(id, 10), hll_sketch_agg(id, 6)) FROM range(1)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ give true as the last argument for a union at the lower precision

SELECT hll_sketch_estimate(theta_sketch_agg(id)) FROM range(1)
----
sql:1:8: error: [HLL_INVALID_INPUT_SKETCH_BUFFER] the bytes are not a sketch such as hll_sketch_agg makes: their header is wrong (SQLSTATE 22546)
    SELECT hll_sketch_estimate(theta_sketch_agg(id)) FROM range(1)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT theta_sketch_estimate(substr(theta_sketch_agg(id), 1, 20)) FROM range(9)
----
sql:1:8: error: [THETA_INVALID_INPUT_SKETCH_BUFFER] the bytes are not a sketch such as theta_sketch_agg makes: they are cut short (SQLSTATE 22546)
    SELECT theta_sketch_estimate(substr(theta_sketch_agg(id), 1, 20)) FROM range(9)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT hll_sketch_agg(id, 22) FROM range(1)
----
sql:1:8: error: [HLL_INVALID_LG_K] the lg_k of an HLL sketch must be from 4 to 21, not 22 (SQLSTATE 22546)
    SELECT hll_sketch_agg(id, 22) FROM range(1)
           ^^^^^^^^^^^^^^^^^^^^^^

SELECT theta_intersection_agg(CAST(NULL AS BINARY))
----
sql:1:8: error: [FAILED_FUNCTION_CALL] theta_intersection_agg was given no sketch, and no sketch can stand for all values (SQLSTATE 38000)
    SELECT theta_intersection_agg(CAST(NULL AS BINARY))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT approx_top_k(nullif(floor(sqrt(id)), 8), 3) AS top FROM range(100)
----
top:array<struct<item:bigint,count:bigint>>
[{"item":9,"count":19},{"item":null,"count":17},{"item":7,"count":15}]

SELECT approx_top_k(id, 0) FROM range(1)
----
sql:1:8: error: [APPROX_TOP_K_NON_POSITIVE_ARG] the k of approx_top_k must be positive, not 0 (SQLSTATE 22023)
    SELECT approx_top_k(id, 0) FROM range(1)
           ^^^^^^^^^^^^^^^^^^^

WITH daily AS (SELECT id % 7 AS day, hll_sketch_agg(id % 100) AS visitors FROM range(1000) GROUP BY day)
SELECT hll_sketch_estimate(hll_union_agg(visitors)) AS in_the_week FROM daily
----
in_the_week:bigint
100

SELECT hll_sketch_estimate(hll_sketch_agg(s COLLATE UNICODE_CI_RTRIM)) AS hll, theta_sketch_estimate(theta_sketch_agg(s COLLATE UNICODE)) AS theta
FROM VALUES (''), (' '), ('a'), ('A ') AS t(s)
----
hll:bigint | theta:bigint
1 | 3
