-- Nearly as many groups as rows.
SELECT count(*), sum(n * n), max(total), min(l_comment), sum(l_suppkey)
FROM (SELECT l_comment, l_suppkey, count(*) AS n, sum(l_extendedprice) AS total FROM lineitem GROUP BY l_comment, l_suppkey) t
