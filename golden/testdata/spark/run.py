"""Runs the statements on standard input, which end in a semicolon and a line break, in a Spark of its own."""

import sys

from pyspark.sql import SparkSession

SETTINGS: dict[str, str] = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    "spark.ui.enabled": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.warehouse.dir": "by-spark",
}


def main() -> None:
    spark = SparkSession.builder.master("local[1]").config(map=dict(SETTINGS)).getOrCreate()
    try:
        for statement in sys.stdin.read().split(";\n"):
            if statement.strip():
                spark.sql(statement).collect()
    finally:
        spark.stop()


if __name__ == "__main__":
    main()
