"""DuckDB's FLOPs and distinct fingerprints per site. Prints the seconds and KiB of the query."""

import resource
import sys
import time

import duckdb

connection = duckdb.connect()
connection.execute("SET enable_progress_bar = false")
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
start = time.perf_counter()
query = "SELECT site, sum(flops), count(DISTINCT product) FROM read_csv(?) GROUP BY site"
connection.execute(query, [sys.argv[1]]).fetchall()
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
