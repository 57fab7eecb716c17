"""Makes the other files of this folder with pyarrow. The tests restate the formulas that are used here."""
import datetime
import decimal
import os
from collections.abc import Callable, Mapping

import pyarrow as pa
import pyarrow.parquet as pq

os.chdir(os.path.dirname(os.path.abspath(__file__)))


def write(name: str, columns: Mapping[str, object], **options: object) -> None:
    os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
    pq.write_table(pa.table(columns), name + ".parquet", store_schema=False, **options)


def series(formula: Callable[[int], object], type: pa.DataType) -> pa.Array:
    """2,600 rows, with NULLs scattered, in a long run, and absent from the end."""
    return pa.array([None if i < 1500 and i % 7 == 3 or 700 <= i < 1100 else formula(i) for i in range(2600)], type)


def cents(n: int) -> decimal.Decimal:
    return decimal.Decimal(f"{n}e-2")


every = {
    "flag": series(lambda i: i % 3 == 0, pa.bool_()),
    "tiny": series(lambda i: i % 200 - 100, pa.int8()),
    "number": series(lambda i: i // 5 - 9, pa.int32()),
    "big": series(lambda i: (i % 40 - 20) << 58, pa.int64()),
    "ratio": series(lambda i: i % 50 / 4, pa.float64()),
    "price": series(lambda i: cents(i % 90 - 45), pa.decimal128(9, 2)),
    "wide": series(lambda i: cents((i % 9 - 4) * 10**25), pa.decimal128(30, 2)),
    "text": series(lambda i: "é" * (i % 3) + str(i // 4), pa.string()),
    "code": series(lambda i: b"%03d" % (i % 11), pa.binary(3)),
    "items": series(lambda i: [None if j == 1 else i % 10 + j for j in range(i % 4)], pa.list_(pa.int32())),
}
pages = {"max_rows_per_page": 350, "row_group_size": 2100}
write("layouts/dictionary_snappy", every, **pages, write_page_checksum=True)
write("layouts/fallback_zstd", every, **pages, compression="zstd", dictionary_pagesize_limit=600, write_batch_size=50)
write("layouts/plain_gzip_v2", every, **pages, compression="gzip", use_dictionary=False, data_page_version="2.0",
      store_decimal_as_integer=True)
write("layouts/delta_lz4_v2", every, **pages, compression="lz4", use_dictionary=False, data_page_version="2.0", column_encoding={
    "flag": "RLE", "tiny": "DELTA_BINARY_PACKED", "number": "DELTA_BINARY_PACKED", "big": "DELTA_BINARY_PACKED",
    "text": "DELTA_BYTE_ARRAY", "code": "DELTA_BYTE_ARRAY", "wide": "DELTA_BYTE_ARRAY"})
write("layouts/split_brotli", every, compression="brotli", use_dictionary=False, column_encoding={
    "number": "BYTE_STREAM_SPLIT", "big": "BYTE_STREAM_SPLIT", "ratio": "BYTE_STREAM_SPLIT", "price": "BYTE_STREAM_SPLIT",
    "text": "DELTA_LENGTH_BYTE_ARRAY"})

write("indexed", {
    "id": pa.array(range(0, 1200, 2), pa.int32()),
    "name": [None if 100 <= i < 200 else f"n{2 * i:04}" for i in range(600)],
}, row_group_size=300, max_rows_per_page=50, write_page_index=True, compression="none", use_dictionary=False,
    bloom_filter_options={"id": {"ndv": 300, "fpp": 0.001}, "name": {"ndv": 300, "fpp": 0.001}})
write("nan", {"r": [4.0, float("nan"), 4.0]}, write_page_index=True)
write("unsigned", {"u": pa.array([9, 3100000000], pa.uint32()), "w": pa.array([9, 2**63 + 11], pa.uint64())})
write("strings", {"s": ["kz", "kü", "m"]})
write("long_strings", {"s": ["p" * 150 + c * 50 for c in "abc"], "b": [b"\x00", b"\x01", b"\xff" * 100]})
write("times", {
    "nanos": pa.array([-1, 1999], pa.timestamp("ns")),
    "millis": pa.array([-1, 2], pa.timestamp("ms", "UTC")),
    "clock": pa.array([0, 1500], pa.time32("ms")),
    "half": pa.array([-1.5, 2.0**-24], pa.float32()).cast(pa.float16()),
    "nothing": pa.nulls(2),
})
write("int96", {"ts": pa.array([
    datetime.datetime.fromisoformat(text) for text in ["1650-02-03 04:05:06", "2024-02-29 00:00:00.000001", "9999-12-31 23:59:59"]
], pa.timestamp("us"))}, use_deprecated_int96_timestamps=True)

write("evolved/1", {"id": pa.array([1, 2], pa.int32()), "Qty": pa.array([5, 6], pa.int32())})
write("evolved/2", {"note": ["x"], "qty": [5], "id": [3]})
write("dims", {"dims": pa.array([(1, 10), (2, 20), (3, 30), None], pa.struct([("h", pa.int32()), ("w", pa.int32())]))})
for version in "12":
    write("lists_v" + version, {"l": [[8, None, 9], [], None, [None]] * 300}, max_rows_per_page=37, data_page_version=version + ".0")
tags = pa.list_(pa.struct([("tags", pa.list_(pa.struct([("v", pa.string())])))]))
write("empty_inner_list", {"l": pa.array([[{"tags": []}]], tags)})
write("maps", {"m": pa.array([[("a", [1, 2]), ("b", None)], [], None, [("c", [])]], pa.map_(pa.string(), pa.list_(pa.int64())))},
      compression="none")
