"""The benchmark's worker for Spark: one session on 127.0.0.1. The package internal/job describes what it reads and writes."""

import datetime
import decimal
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import TypedDict

from pyspark.sql import Row, SparkSession

NULL, EXACT, APPROXIMATE, OTHER = range(4)


class Setup(TypedDict):
    Tables: dict[str, str]
    Cached: bool
    Threads: int
    Master: str
    ExecutorMemory: str


class Cell(TypedDict):
    Kind: int
    Text: str


class Reply(TypedDict, total=False):
    Took: dict[str, int]
    Rows: list[list[Cell]]


def cell(value: object) -> Cell:
    """Converts the kinds of value that the suites' queries return, as internal/answer does."""
    match value:
        case None:
            return Cell(Kind=NULL, Text="")
        case bool() | str():
            return Cell(Kind=OTHER, Text=json.dumps(value, ensure_ascii=False))
        case int() | decimal.Decimal():
            return Cell(Kind=EXACT, Text=f"{decimal.Decimal(value):f}")
        case float():
            return Cell(Kind=APPROXIMATE, Text=repr(value))
        case datetime.date():
            return Cell(Kind=OTHER, Text=f"{value:%Y-%m-%d %H:%M:%S}")
        case _:
            raise TypeError(f"cannot compare {value!r}")


def start(setup: Setup, warehouse: str) -> SparkSession:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    if (java := Path(sys.prefix, "lib", "jvm")).is_dir():  # conda's
        os.environ["JAVA_HOME"] = str(java)
    spark = (
        SparkSession.builder.master(setup["Master"] or f"local[{setup['Threads']}]")
        .config("spark.executor.memory", setup["ExecutorMemory"] or "1g")
        .config("spark.executor.extraJavaOptions", "-XX:+UseParallelGC")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.memory", "4g")
        .config("spark.driver.extraJavaOptions", "-XX:+UseParallelGC")  # for throughput
        .config("spark.log.level", "ERROR")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.autoBroadcastJoinThreshold", "64m")
        .config("spark.sql.shuffle.partitions", 2 * setup["Threads"])  # the default of 200 suits a cluster
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.warehouse.dir", warehouse)
        .getOrCreate()
    )
    for name, path in setup["Tables"].items():
        table = spark.read.load(os.path.abspath(path), format=Path(path).suffix[1:], header=True, inferSchema=True)
        table.createTempView(name)
        if setup["Cached"]:
            spark.sql(f"CACHE TABLE `{name}`")
    return spark


def send(reply: Reply) -> None:
    print(json.dumps(reply), flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as warehouse, start(json.loads(input()), warehouse) as spark:
        send({})
        rows: list[Row] = []
        for request in map(json.loads, sys.stdin):
            if request["Step"] == "end":
                send({"Rows": [[cell(value) for value in row] for row in rows]})
                continue
            began = time.perf_counter_ns()
            rows = spark.sql(request["Query"]["SQL"]).collect()
            send({"Took": {"Wall": time.perf_counter_ns() - began}})


if __name__ == "__main__":
    main()
