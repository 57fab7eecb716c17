SELECT substring('abcd', -9, -2147483648) AS none, lpad('ab', -2147483648, 'x') AS cut, try_element_at(array(1, 2), -2147483648) AS far
----
none:string | cut:string | far:int
 |  | NULL

SELECT repeat('abcd', 1073741825) AS wrapped
----
sql:1:8: error: [COLLECTION_SIZE_LIMIT_EXCEEDED] a value would take more than 2 GiB (SQLSTATE 54000)
    SELECT repeat('abcd', 1073741825) AS wrapped
           ^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT element_at(array(1), -2147483648) AS least
----
sql:1:8: error: [INVALID_ARRAY_INDEX_IN_ELEMENT_AT] the index -2147483648 is outside an array of 1 elements (SQLSTATE 22003)
    SELECT element_at(array(1), -2147483648) AS least
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ use try_element_at() to get NULL instead

SELECT array_insert(array(1), -2147483648, 2) AS least
----
sql:1:8: error: [COLLECTION_SIZE_LIMIT_EXCEEDED] an array of 2147483648 elements would take more than 2 GiB (SQLSTATE 54000)
    SELECT array_insert(array(1), -2147483648, 2) AS least
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT round(12.345, -2147483647) AS rounded, try_cast('1e-2147483648' AS DECIMAL(5, 2)) AS tiny
----
rounded:decimal(38,0) | tiny:decimal(5,2)
0 | 0.00

SELECT id, lead(id, 2147483647) OVER w AS far, nth_value(id, 2147483647) OVER w AS nth,
  sum(id) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND 2147483647 FOLLOWING) AS rest
FROM range(3) WINDOW w AS (ORDER BY id)
----
id:bigint | far:bigint | nth:bigint | rest:bigint
0 | NULL | NULL | 3
1 | NULL | NULL | 3
2 | NULL | NULL | 2

SELECT id FROM range(5000) ORDER BY -id LIMIT 2147483647 OFFSET 4998
----
id:bigint
1
0
