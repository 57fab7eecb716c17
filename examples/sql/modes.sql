SET spark.sql.ansi.enabled = false;

SELECT CAST('n/a' AS INT) AS bad,  -- NULL
       CAST('12.9' AS INT) AS cut, -- 12
       10 / 0 AS quotient,         -- NULL
       2147483647 + 1 AS wrapped,  -- -2147483648
       '3' + 4 AS total;           -- 7.0
