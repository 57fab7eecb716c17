-- A rank, a running sum and a string from the row before, for every row.
SELECT count(*), sum(place * l_linenumber), sum(running), count(CASE WHEN previous < l_comment THEN 1 END)
FROM (SELECT l_linenumber, l_comment, rank() OVER w AS place, sum(l_extendedprice) OVER w AS running, lag(l_comment) OVER w AS previous
      FROM lineitem WINDOW w AS (PARTITION BY l_suppkey ORDER BY l_shipdate, l_orderkey, l_linenumber)) t
