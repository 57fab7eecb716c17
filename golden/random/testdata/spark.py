"""Answers requests in a local Spark. Each request and each reply is one line of JSON.

Each request has the session's time "zone", and says whether "ansi" mode is on. One with a "name" stores the rows of
its "sql" as a view; if it has a "declaration", they pass through such a table, as CHAR columns must. Any other is
answered with the "schema" and the "rows" as spark-sql prints them, or with an "error" and whether Spark "refused" the
query before it ran.
"""

import json
import logging
import sys
import tempfile
import threading
from typing import TypedDict

from py4j.protocol import Py4JJavaError
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import SparkSession

PATIENCE_SECONDS = 60
ZONE_SETTING = "spark.sql.session.timeZone"
ANSI_SETTING = "spark.sql.ansi.enabled"

# The queries are many and their tables small, so generating code and scheduling stages would take most of the time.
SETTINGS = {
    "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -Xss16m"
    " -XX:+SuppressFatalErrorMessage",  # or a crash would leave its log among the sources
    "spark.log.level": "OFF",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.datetime.java8API.enabled": "true",  # or printing would move old dates to the Julian calendar
    "spark.sql.maxSinglePartitionBytes": "1000p",
    # Left alone, the parser's cache fills the heap within a few thousand queries.
    "spark.sql.parser.manageParserCaches": "true",
    "spark.sql.parser.parserDfaCacheFlushRatio": "30",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.timeType.enabled": "true",
    "spark.buffer.pageSize": "256k",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


class Request(TypedDict):
    zone: str
    ansi: str
    sql: str
    name: str
    declaration: str


class Reply(TypedDict, total=False):
    schema: str
    rows: list[str]
    error: str
    refused: bool


def store(spark: SparkSession, request: Request) -> None:
    rows = spark.sql(request["sql"])
    if request["declaration"]:
        table = f"default.{request['name']}"
        spark.sql(f"DROP TABLE IF EXISTS {table}")
        spark.sql(f"CREATE TABLE default.{request['declaration']} USING parquet")
        rows.write.insertInto(table)
        rows = spark.table(table)
    rows.localCheckpoint().createOrReplaceTempView(request["name"])


def answer(spark: SparkSession, request: Request) -> Reply:
    assert spark._jvm is not None
    for key, value in (ZONE_SETTING, request["zone"]), (ANSI_SETTING, request["ansi"]):
        spark.conf.set(key, value)
        # An action tells its tasks the settings, but a bare plan does not.
        # Its RANGE frames would then count days in the JVM's zone.
        spark.sparkContext.setLocalProperty(key, value)
    try:
        if request["name"]:
            store(spark, request)
            return {}
        frame = spark.sql(request["sql"])._jdf
        printer = spark._jvm.org.apache.spark.sql.execution.HiveResult
        rows = printer.hiveResultString(frame.queryExecution().executedPlan()).mkString("\n")
        return {"schema": frame.schema().catalogString(), "rows": rows.split("\n") if rows else []}
    except (PySparkException, Py4JJavaError) as error:
        return {"error": " ".join(str(error).split())[:300], "refused": isinstance(error, AnalysisException)}


def main(warehouse: str) -> None:
    logging.disable()  # pyspark would log each error that we reply with
    builder = SparkSession.builder.master("local[1]").config(map=dict(SETTINGS))
    spark = builder.config("spark.sql.warehouse.dir", warehouse).getOrCreate()
    for line in sys.stdin:
        request = json.loads(line)
        deadline = threading.Timer(PATIENCE_SECONDS, spark.sparkContext.cancelAllJobs)
        deadline.daemon = True
        deadline.start()
        print(json.dumps(answer(spark, request)), flush=True)
        deadline.cancel()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
