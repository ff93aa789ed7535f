-- Joins, distinct values, sorts, windows and functions.
WITH big AS (SELECT product, avg(cents) AS mean FROM orders WHERE units > 40 GROUP BY 1)
SELECT area, count(*), sum(CASE WHEN cents > mean THEN 1 ELSE 0 END)
FROM orders JOIN big USING (product) WHERE area <> 'east' GROUP BY 1 ORDER BY 1;
SELECT count(DISTINCT a.id), count(DISTINCT b.kind) FROM events a LEFT JOIN events b ON a.id = b.id
WHERE a.kind IN (SELECT units FROM orders WHERE customer < 20);
SELECT date_trunc('hour', time), peer.ip, count(*) FROM events
WHERE lower(line) LIKE '%with 1%' OR regexp_matches(id, '7[0-4]+$') GROUP BY ALL HAVING count(*) > 2;
COPY (SELECT id, row_number() OVER (PARTITION BY kind ORDER BY time DESC) AS n FROM events
      WHERE part = 1 ORDER BY id) TO '/rows.csv';
COPY (SELECT * FROM events WHERE peer.ip IN ('10.0.0.7', '10.0.0.9') AND line IS NOT NULL LIMIT 10) TO '/rows.jsonl';
SELECT round(sum(cents::DECIMAL(12, 2) * 0.95), 1), min(cost) FROM orders WHERE day < DATE '2025-06-01';
