-- Makes the spark_*.parquet files with Spark 4.1. Each folder then holds one file, which takes the folder's name.
SET TIME ZONE 'America/Los_Angeles';
SET spark.sql.parquet.datetimeRebaseModeInWrite = LEGACY;
SET spark.sql.parquet.int96RebaseModeInWrite = LEGACY;

CREATE TEMPORARY VIEW moments AS SELECT /*+ COALESCE(1) */ * FROM VALUES
  (DATE '1215-06-15', TIMESTAMP '1215-06-15 10:00:00'),
  (DATE '0001-01-01', TIMESTAMP '1582-10-04 23:59:59.999999'),
  (DATE '1582-10-15', TIMESTAMP '1850-01-02 03:04:05'),
  (DATE '1500-03-01', TIMESTAMP '1899-12-31 20:00:00'),
  (DATE '2024-02-29', TIMESTAMP '2024-07-01 12:00:00') t(d, ts);

INSERT OVERWRITE DIRECTORY 'spark_legacy_int96' USING parquet SELECT * FROM moments;
SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS;
INSERT OVERWRITE DIRECTORY 'spark_legacy_micros' USING parquet SELECT * FROM moments;

INSERT OVERWRITE DIRECTORY 'spark_intervals' USING parquet
SELECT INTERVAL '1-2' YEAR TO MONTH ym, INTERVAL '3' DAY d,
  array(named_struct('i', INTERVAL '5' MONTH)) n, map('k', INTERVAL '1' SECOND) m;
