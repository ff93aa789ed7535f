"""Exports what delta-rs sees in Delta tables, for the Java tests to compare.

Usage: read_with_delta_rs.py rows|changes|history TABLE...
Each result goes to TABLE.<kind>.parquet.
"""

import sys

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, QueryBuilder


def rows(table):
    # Unlike to_pyarrow_table, the query engine handles column mapping and deletion vectors.
    return pa.table(QueryBuilder().register("t", table).execute("SELECT * FROM t").read_all())


def changes(table):
    return pa.table(table.load_cdf(starting_version=0).read_all())


def history(table):
    return pa.Table.from_pylist(
        [{"version": entry["version"], "operation": entry["operation"]} for entry in table.history()]
    )


if __name__ == "__main__":
    kind, *paths = sys.argv[1:]
    export = {"rows": rows, "changes": changes, "history": history}[kind]
    for path in paths:
        pq.write_table(export(DeltaTable(path)), f"{path}.{kind}.parquet", store_schema=False)
