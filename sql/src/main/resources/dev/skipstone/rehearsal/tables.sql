-- Small tables with the encodings, codecs and shapes that real ones have.
CREATE OR REPLACE VIEW numbers AS SELECT i, i * 2654435761 % 1000003 AS r FROM range(36000) t(i);
COPY (SELECT i // 3 AS customer, (r % 3000)::INTEGER AS product,
             DATE '2025-01-01' + (r % 300)::INTEGER AS day, (r % 50)::INTEGER AS units,
             ['north', 'south', 'east', 'west'][r % 4 + 1] AS area, r * 7 AS cents,
             (i // 2) * 40503 % 9999991 AS cost, r % 11 / 100 AS rate
      FROM numbers)
TO '/orders.parquet' (COMPRESSION snappy, ROW_GROUP_SIZE 34000);
COPY (SELECT i // 1000 AS part, TIMESTAMPTZ '2025-01-01 00:00:00' + INTERVAL 1 SECOND * i AS time,
             'id-' || i // 3 * 40503 % 999983 AS id, (r % 5)::INTEGER AS kind,
             {'ip': '10.0.0.' || r % 200, 'bytes': nullif(r % 90000, 5)} AS peer,
             'run --with ' || r || ' as the last of its arguments' AS line
      FROM numbers WHERE i < 6000)
TO '/events' (FORMAT delta, MODE 'replace', COMPRESSION zstd, PARTITION_BY (part), BLOOM_FILTER_COLUMNS (id));
CREATE OR REPLACE VIEW orders AS SELECT * FROM read_parquet('/orders.parquet');
CREATE OR REPLACE VIEW events AS SELECT * FROM delta_scan('/events');
