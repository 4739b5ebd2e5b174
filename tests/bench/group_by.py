"""DuckDB's FLOPs and distinct fingerprints per site. Marks the query, then prints its bytes."""

import resource
import sys

import duckdb

connection = duckdb.connect()
connection.execute("SET enable_progress_bar = false")
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print("start", flush=True)
query = "SELECT site, sum(flops), count(DISTINCT product) FROM read_csv(?) GROUP BY site"
connection.execute(query, [sys.argv[1]]).fetchall()
print("end", flush=True)
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024)
