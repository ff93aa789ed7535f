-- Lookups, filters, groupings and top rows: what most sessions start with.
SELECT kind, count(*), sum(peer.bytes) FROM events
WHERE time >= '2025-01-01 00:10:00' AND time < '2025-01-01 01:20:00' GROUP BY kind;
SELECT count(*) FROM events WHERE time BETWEEN '2025-01-01 00:05:00' AND '2025-01-01 01:00:00';
COPY (SELECT time, id, line FROM events WHERE id = 'id-810060') TO '/rows.arrow';
SELECT time, id, peer.ip FROM events WHERE kind = 2 AND part < 5 ORDER BY time DESC, id LIMIT 20;
COPY (SELECT * FROM orders WHERE customer = 9077) TO '/rows.arrow';
SELECT sum(cents * rate) FROM orders WHERE rate >= 0.02 AND rate <= 0.06 AND units < 30 AND cents > 5000;
SELECT area, count(*), sum(units), avg(cents), max(day) FROM orders WHERE cost > 5000 GROUP BY area;
SELECT product, sum(cents) AS total FROM orders GROUP BY product ORDER BY total DESC, product LIMIT 5;
SELECT line, sum(peer.bytes) AS total FROM events WHERE peer.bytes > 50 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5;
SELECT count(*), min(peer.ip) FROM events WHERE line LIKE '%77 as%';
