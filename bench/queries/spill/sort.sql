-- Every row and column, in a total order.
SELECT * FROM lineitem ORDER BY l_shipdate, l_comment, l_orderkey, l_linenumber
