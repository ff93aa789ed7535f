-- What a new process commonly does, with local files and with a bucket.
CREATE VIEW source AS
SELECT i AS id, TIMESTAMPTZ '2025-01-01 00:00:00' + INTERVAL 1 MINUTE * i AS time,
       (DATE '2025-01-01' + (i // 1440)::INTEGER) AS day, 'host-' || i AS host, i / 7 AS score,
       (i / 3)::DECIMAL(12, 2) AS cost, i % 2 = 0 AS flag, ['a', 'b'] AS tags,
       {'ip': '10.0.0.' || (i % 200), 'port': (i % 90)::INTEGER} AS peer
FROM range(4000) AS t(i);
CREATE TABLE events USING delta PARTITIONED BY (day) LOCATION 'events'
TBLPROPERTIES ('delta.checkpointInterval' = '1') AS SELECT * FROM source;
INSERT INTO events SELECT * FROM source;
COPY (SELECT * FROM source) TO 'log' (FORMAT delta);
COPY (SELECT * FROM source) TO 'snappy.parquet' (COMPRESSION snappy);
COPY (SELECT * FROM source) TO 'zstd.parquet' (COMPRESSION zstd);
-- With other roots nothing is cached, so the log and its checkpoint are read as in a new process.
SET allowed_roots = '., s3://training';
SELECT * FROM delta_scan('events') WHERE peer.ip = '10.0.0.7' AND day = '2025-01-02';
SELECT count(*), min(time), max(id) FROM delta_scan('log') WHERE id IN (1, 2) OR host LIKE 'h%';
SELECT * FROM events WHERE time BETWEEN '2025-01-01 10:00' AND now() ORDER BY time DESC LIMIT 3;
SELECT peer.ip, count(*) AS n, count(DISTINCT host), sum(cost), avg(score) FROM events
WHERE lower(host) LIKE '%st-1%' AND NOT flag AND score > 1.5 AND tags IS NOT NULL
GROUP BY ALL HAVING count(*) > 1 ORDER BY n DESC, 1;
SELECT flag, sum(id), sum(peer.port), count(*) FROM events GROUP BY 1 UNION ALL
SELECT NULL, sum(i), 0, 0 FROM range(1000000) t(i);
.format csv
WITH s AS (SELECT * FROM read_parquet('snappy.parquet') WHERE id < 9)
SELECT s.id, date_trunc('hour', z.time), CASE WHEN z.flag THEN 1 END, row_number() OVER (ORDER BY s.id)
FROM s JOIN 'zstd.parquet' z USING (host) WHERE z.id IN (SELECT id FROM events);
.format jsonl
SELECT * FROM events WHERE host = 'host-1';
.format vertical
EXPLAIN ANALYZE SELECT id FROM events WHERE time >= TIMESTAMP '2025-01-02 00:00:00' LIMIT 1;
DESCRIBE events;
COPY (SELECT * FROM events) TO 'rows.arrow';
COPY (SELECT * FROM events) TO 'rows.arrow';
SELECT count(*), max(host) FROM delta_scan('s3://training/events') WHERE id < 9;
SELECT * FROM 's3://training/zstd.parquet' WHERE id = 7;
