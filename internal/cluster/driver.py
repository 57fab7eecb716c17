"""Has Spark run the tasks that sqlc-go orders. It knows nothing of queries: it moves blocks of bytes between processes.

Requests are lines of JSON on the socket that the argument names. Replies, and all that passes to and from a task's
process, are the frames of the Go package internal/host/protocol.
"""

from __future__ import annotations

import base64
import functools
import gc
import io
import json
import math
import os
import queue
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
import zipimport
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypedDict

from pyspark import (
    RDD,
    Accumulator,
    AccumulatorParam,
    SparkConf,
    SparkContext,
    SparkFiles,
    StorageLevel,
    TaskContext,
)

HEAD = "<cIq"
ORDER, BLOCK, END, FAILURE = b"O", b"B", b"E", b"F"
SIZE, REPORT, TROUBLE, WAITING = b"S", b"R", b"T", b"W"  # only from the driver

# A task's result comes back with the job if it is this small, and otherwise in pieces of so many blocks.
SMALL_RESULT, PIECE = 1 << 20, 32

DEFAULTS = {
    "spark.broadcast.compress": "false",  # blocks are compressed already
    "spark.shuffle.compress": "false",
    "spark.locality.wait": "0",
    "spark.python.unix.domain.socket.enabled": "true",
    "spark.python.unix.domain.socket.dir": "/tmp",  # a JVM's own temporary folder may be too long a path for a socket, as on YARN
    "spark.ui.showConsoleProgress": "false",
}

Item = tuple[bytes, bytes]  # a frame's kind and data: a block, or the failure that takes the place of all
Record = tuple[int, Item]  # for a partition
Event = tuple[dict[str, int], Item]  # a task's report, and its last frame


class Step(TypedDict):
    Number: int
    Program: str
    Order: str
    Tasks: int
    Partitions: int
    Shuffled: list[int]
    Broadcast: list[int]
    Once: bool


class Request(TypedDict):
    Do: str
    Steps: list[Step]


class TaskFailed(Exception):
    """A task has reported an error, as an Item."""


class Events(AccumulatorParam):  # type: ignore[type-arg]
    def zero(self, value: list[Event]) -> list[Event]:
        return []

    def addInPlace(self, value1: list[Event], value2: list[Event]) -> list[Event]:
        value1.extend(value2)
        return value1


def write_frame(to: io.BufferedIOBase, kind: bytes, number: int = 0, data: bytes = b"") -> None:
    to.write(struct.pack(HEAD, kind, number, len(data)))
    to.write(data)


def read_exactly(source: io.BufferedIOBase, size: int) -> bytes:
    data = source.read(size)
    if len(data) < size:
        raise ConnectionError("it ended early")
    return data


def lighten_worker() -> None:
    """Between two tasks, Spark's Python worker collects garbage and reads each imported archive's index many times."""
    for path, finder in list(sys.path_importer_cache.items()):
        if isinstance(finder, zipimport.zipimporter):
            del sys.path_importer_cache[path]
    if gc.get_freeze_count() == 0:
        gc.freeze()


def converse(step: Step, number: int, blocks: list[bytes], arrived: Iterable[Record]) -> Iterator[tuple[bytes, int, bytes]]:
    """Runs a task's process, and gives its frames. The last is an end or a failure, which may be an earlier task's."""
    scratch = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0] or tempfile.gettempdir()
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryFile(dir=scratch) as printed:
        program, environment = os.path.abspath(SparkFiles.get(step["Program"])), {**os.environ, "TMPDIR": scratch}
        try:
            # It ends when the socket closes. A signal to this worker's group would leave it no time to clear up.
            process = subprocess.Popen(
                [program], stdin=theirs.fileno(), stdout=printed, stderr=printed, env=environment, start_new_session=True
            )
        except OSError as error:
            yield TROUBLE, 1, f"a worker cannot run the program: {error.strerror}; do GOOS and GOARCH fit the workers?".encode()
            return
        theirs.close()
        try:
            with ours.makefile("rwb") as peer:
                write_frame(peer, ORDER, number, base64.b64decode(step["Order"]))
                for block in blocks:
                    write_frame(peer, BLOCK, 0, block)
                for _, (kind, data) in arrived:
                    if kind != BLOCK:
                        yield kind, 0, data
                        return
                    write_frame(peer, BLOCK, 0, data)
                write_frame(peer, END)
                peer.flush()
                kind = BLOCK
                while kind == BLOCK:
                    kind, partition, size = struct.unpack(HEAD, read_exactly(peer, struct.calcsize(HEAD)))
                    yield kind, partition, read_exactly(peer, size)
        except ConnectionError:
            ours.close()
            status = process.wait()
            printed.seek(0)
            yield TROUBLE, 1, f"a task's process ended with status {status}: ".encode() + printed.readline(300).strip()
        finally:
            ours.close()
            process.wait()


def run_task(
    step: Step, blocks: list[bytes], attempts: int, events: Accumulator[list[Event]], number: int, arrived: Iterable[Record]
) -> Iterator[Record]:
    """A failure goes on as data, to every partition, so that Spark repeats nothing and no result can miss it."""
    began, sent, context = time.monotonic_ns(), 0, TaskContext.get()
    lighten_worker()
    for kind, partition, data in converse(step, number, blocks, arrived):
        if kind == BLOCK:
            sent += len(data)
            yield partition, (kind, data)
            continue
        may_pass = kind != END and partition == 1
        if may_pass and context is not None and context.attemptNumber() + 1 < attempts:
            raise OSError("the task met a fault that may pass")
        events.add([({"Step": step["Number"], "Sent": sent, "Took": time.monotonic_ns() - began}, (kind, data))])
        if kind != END:
            yield from ((partition, (kind, data)) for partition in range(step["Partitions"]))


def summarize(records: Iterable[Record]) -> list[tuple[int, list[Item]]]:
    """Returns how many items a task has, with all of them if they are few, or else its failure."""
    count, size, kept = 0, 0, []
    for _, item in records:
        if item[0] != BLOCK:
            return [(1, [item])]
        count, size = count + 1, size + len(item[1])
        if size <= SMALL_RESULT or count == 1:
            kept.append(item)
    return [(count, kept if len(kept) == count else [])]


def cut(first_pieces: dict[int, int], number: int, records: Iterable[Record]) -> Iterator[tuple[int, tuple[int, Item]]]:
    if number in first_pieces:
        for serial, (_, item) in enumerate(records):
            yield first_pieces[number] + serial // PIECE, (serial, item)


def identity(partition: int) -> int:
    return partition


def blocks_of(items: Iterable[Item]) -> Iterator[bytes]:
    for kind, data in items:
        if kind != BLOCK:
            raise TaskFailed(kind, data)
        yield data


def is_local(spark: SparkContext) -> bool:
    return str(spark.master).startswith("local")


class Job:
    """The steps of one query. Each becomes an RDD when it is first needed."""

    def __init__(self, spark: SparkContext, programs: set[str]) -> None:
        self.spark, self.programs = spark, programs
        self.attempts = 1 if is_local(spark) else int(spark.getConf().get("spark.task.maxFailures", "4"))
        self.events: Accumulator[list[Event]] = spark.accumulator([], Events())
        self.reported = 0
        self.steps: list[Step] = []
        self.shuffles: dict[int, RDD[Record]] = {}
        self.broadcasts: dict[int, list[bytes]] = {}
        self.stored: list[RDD[Record]] = []

    def tasks(self, step: Step) -> RDD[Record]:
        if step["Program"] not in self.programs:
            self.spark.addFile(step["Program"])
            self.programs.add(step["Program"])
        blocks = [block for number in step["Broadcast"] for block in self.broadcast(number)]
        # The union of RDDs that are partitioned alike joins their partitions of each number.
        inputs = [self.shuffle(number) for number in step["Shuffled"]] or [self.spark.parallelize([], step["Tasks"])]
        shipped = step.copy()
        shipped["Program"] = os.path.basename(step["Program"])
        run = functools.partial(run_task, shipped, blocks, self.attempts, self.events)
        tasks = functools.reduce(RDD.union, inputs).mapPartitionsWithIndex(run)
        if step["Once"]:
            self.stored.append(tasks.persist(StorageLevel.DISK_ONLY))
            tasks.localCheckpoint()  # if that is lost, Spark fails the job
            tasks.count()
        return tasks

    def shuffle(self, number: int) -> RDD[Record]:
        if number not in self.shuffles:
            step = self.steps[number]
            self.shuffles[number] = self.tasks(step).partitionBy(step["Partitions"], identity)
        return self.shuffles[number]

    def broadcast(self, number: int) -> list[bytes]:
        """Spark makes a broadcast of any large closure."""
        if number not in self.broadcasts:
            self.broadcasts[number] = list(blocks_of(item for _, item in self.tasks(self.steps[number]).collect()))
        return self.broadcasts[number]

    def result(self) -> Iterator[bytes]:
        """Runs the last step's tasks at once, and then fetches their blocks a piece at a time."""
        step = self.steps[-1]
        tasks = self.tasks(step)
        if not step["Once"]:
            self.stored.append(tasks.persist(StorageLevel.DISK_ONLY))
        summaries = self.spark.runJob(tasks, summarize, range(step["Tasks"]))
        small = [list(blocks_of(items)) for _, items in summaries]
        first_pieces, pieces = {}, 0
        for number, (count, items) in enumerate(summaries):
            if count > len(items):
                first_pieces[number], pieces = pieces, pieces + -(-count // PIECE)
        large = tasks.mapPartitionsWithIndex(functools.partial(cut, first_pieces)).partitionBy(pieces, identity) if pieces else None
        for number, (count, items) in enumerate(summaries):
            yield from small[number]
            if large is not None and count > len(items):
                yield from self.fetch(large, first_pieces[number], count)
        if large is not None:
            large.cleanShuffleDependencies()

    def fetch(self, pieces: RDD[tuple[int, tuple[int, Item]]], first: int, count: int) -> Iterator[bytes]:
        for piece, start in enumerate(range(0, count, PIECE), first):
            found = sorted(numbered for _, numbered in self.spark.runJob(pieces, list, [piece]))
            yield from blocks_of(item for _, item in found)
            if len(found) != min(PIECE, count - start):
                raise RuntimeError("a task that was repeated gave another result")

    def close(self) -> None:
        for stored in self.stored:
            stored.unpersist()
        for shuffle in self.shuffles.values():
            shuffle.cleanShuffleDependencies()


class Driver:
    """Serves the requests of one script."""

    def __init__(self, peer: io.BufferedIOBase, spark: SparkContext) -> None:
        self.peer, self.spark = peer, spark
        self.sending = threading.Lock()
        self.programs: set[str] = set()
        self.job = Job(spark, self.programs)
        self.runner = ThreadPoolExecutor(1)

    def send(self, kind: bytes, data: bytes = b"") -> None:
        with self.sending:
            write_frame(self.peer, kind, 0, data)
            self.peer.flush()

    def serve(self, request: Request) -> None:
        if request["Do"] == "measure":
            self.measure()
        elif request["Do"] == "collect":
            self.job.steps += request["Steps"]
            self.collect(self.job)
        else:
            self.job.close()
            self.job = Job(self.spark, self.programs)

    def executors(self) -> int:
        return len(self.spark._jsc.sc().statusTracker().getExecutorInfos()) - 1  # the driver is listed too

    def await_executors(self) -> None:
        """Waits until they have stopped arriving, or the first query would be cut for only the quickest."""
        conf = self.spark.getConf()
        if is_local(self.spark) or conf.get("spark.dynamicAllocation.enabled", "false") == "true":
            return
        seen, settled, overdue = 0, math.inf, time.monotonic() + 30
        while time.monotonic() < settled:
            if self.spark._jsc.sc().isStopped():
                sys.exit(1)  # Spark has said why
            if (now := self.executors()) > seen:
                seen, settled, overdue = now, time.monotonic() + 1, math.inf
            if time.monotonic() > overdue:
                self.send(WAITING)
                overdue = math.inf
            time.sleep(0.1)

    def measure(self) -> None:
        size = {"Cores": self.spark.defaultParallelism, "Executors": self.executors(), "Conf": dict(self.spark.getConf().getAll())}
        self.send(SIZE, json.dumps(size).encode())

    def send_result(self, job: Job) -> None:
        for block in job.result():
            self.send(BLOCK, block)

    def collect(self, job: Job) -> None:
        running, failure, ended = self.runner.submit(self.send_result, job), None, False
        while not ended:
            ended = bool(wait([running], timeout=0.1).done)
            for report, last in job.events.value[job.reported :]:
                job.reported += 1
                self.send(REPORT, json.dumps(report).encode())
                failure = failure or (last if last[0] != END else None)
            if failure and not ended:
                self.spark.cancelAllJobs()
        error = running.exception()
        if isinstance(error, TaskFailed):
            failure = failure or error.args
        elif error is not None:
            failure = failure or (TROUBLE, str(error).encode())
        self.send(*failure or (END, b""))


def listen(peer: io.BufferedIOBase, folder: str, requests: queue.Queue[Request]) -> None:
    """Ends the application when sqlc-go hangs up or dies, whatever is under way. The JVM stops Spark as it exits."""
    try:
        for line in peer:
            requests.put(json.loads(line))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)


def main() -> None:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(sys.argv[1])
    requests: queue.Queue[Request] = queue.Queue()
    threading.Thread(target=listen, args=(connection.makefile("rb"), os.path.dirname(sys.argv[1]), requests), daemon=True).start()
    SparkContext._ensure_initialized()  # or the conf would not show what spark-submit was given
    conf = SparkConf()
    for key, value in DEFAULTS.items():
        conf.setIfMissing(key, value)
    driver = Driver(connection.makefile("wb"), SparkContext(conf=conf))
    driver.await_executors()
    while True:
        driver.serve(requests.get())


if __name__ == "__main__":
    main()
