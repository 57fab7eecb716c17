-- Every type, with values at the edges. Spark and sqlc-go each compute these rows for themselves.
CREATE TEMPORARY VIEW flat AS
SELECT id, n % 2 = 0 AS flag, CAST(n % 256 - 128 AS TINYINT) AS tiny, CAST(n * 7 AS SMALLINT) AS small, CAST(-n AS INT) AS whole,
  9223372036854775807 - n AS big, CAST(n / 7 AS FLOAT) AS single,
  CASE n % 50 WHEN 1 THEN double('NaN') WHEN 2 THEN double('-Infinity') ELSE n / 3 END AS precise,
  CAST(n * -1.25 AS DECIMAL(9, 2)) AS narrow, CAST(n * 1000000.001 AS DECIMAL(18, 3)) AS middle,
  CAST(CAST(n AS DECIMAL(5)) * -12345678901234567890.0123456789 AS DECIMAL(38, 10)) AS wide,
  concat('é, ', n % 5) AS words, date_add(DATE '1899-12-01', CAST(n * 30 AS INT)) AS day,
  timestamp_micros(n * 86400123000) AS moment, CAST(timestamp_micros(n * -86400123000) AS TIMESTAMP_NTZ) AS wall,
  make_ym_interval(0, CAST(n AS INT)) AS months, make_dt_interval(CAST(n AS INT), 1, 2, 3.5) AS span,
  element_at(array('a+b', 'c/d:e', '5%', NULL), CAST(id % 4 + 1 AS INT)) AS place, DATE '2026-01-01' + CAST(id % 2 AS INT) AS batch
FROM (SELECT id, nullif(id, id div 11 * 11) AS n FROM range(2000));
CREATE TEMPORARY VIEW nested AS
SELECT *, CAST(words AS BINARY) AS bytes, slice(array(whole, NULL, 3), 1, CAST(id % 4 AS INT)) AS list,
  IF(flag, map('k', array(wide)), NULL) AS lookup, IF(id % 3 > 0, named_struct('a', tiny, 'b', array(named_struct('c', day))), NULL) AS record
FROM flat;
