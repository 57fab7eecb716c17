"""Runs the statements on standard input, each ended by a semicolon and a line break, in a local Spark.

For each it prints "> " and the statement, and then either the schema and the rows as spark-sql does, or ERROR and a message.
"""

import sys

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


def reply(spark: SparkSession, statement: str) -> list[str]:
    assert spark._jvm is not None
    try:
        frame = spark.sql(statement)
        printer = spark._jvm.org.apache.spark.sql.execution.HiveResult
        rows = printer.hiveResultString(frame._jdf.queryExecution().executedPlan())
        return [frame._jdf.schema().catalogString(), rows.mkString("\n")]
    except (PySparkException, Py4JJavaError) as error:
        return ["ERROR " + " ".join(str(error).split())[:300]]


def main() -> None:
    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.shuffle.partitions", "1")
        .getOrCreate()
    )
    for statement in sys.stdin.read().split(";\n"):
        print("> " + statement, *reply(spark, statement), sep="\n")


if __name__ == "__main__":
    main()
