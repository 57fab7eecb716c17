"""Answers each statement on standard input, a JSON string on a line, from a Spark that uses the metastore named first."""

import json
import sys

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

SETTINGS: dict[str, str] = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.timezone=UTC",
    "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
    "spark.hadoop.hive.metastore.uris": sys.argv[1],
    "spark.sql.catalogImplementation": "hive",
    "spark.sql.filesourceTableRelationCacheSize": "0",
    "spark.sql.hive.filesourcePartitionFileCacheSize": "0",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": "1",
    "spark.ui.enabled": "false",
}


def main() -> None:
    spark = SparkSession.builder.master("local[1]").config(map=dict(SETTINGS)).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    try:
        for line in sys.stdin:
            answer: dict[str, str | list[str]]
            try:
                answer = {"rows": [str(row[0]) for row in spark.sql(json.loads(line)).collect()]}
            except (PySparkException, Py4JJavaError) as error:
                answer = {"error": str(error)[:1000]}
            print(json.dumps(answer), flush=True)
    finally:
        spark.stop()


if __name__ == "__main__":
    main()
