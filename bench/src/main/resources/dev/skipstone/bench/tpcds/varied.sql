-- wide: the top rows whole
SELECT * FROM wide ORDER BY ws_net_profit DESC NULLS LAST, ws_order_number, ws_item_sk LIMIT 20;
-- wide: a few rows whole
SELECT * FROM wide WHERE ws_quantity = 77 AND ca_state = 'OH' ORDER BY ws_order_number, ws_item_sk;
-- wide: bounds of many columns
SELECT min(COLUMNS('^(ws|d)_')), max(COLUMNS('^(ca|c)_')) FROM wide WHERE ws_quantity > 1;
-- wide: six text keys
SELECT ca_state, ca_county, i_category, i_class, d_day_name, c_salutation, count(*) AS n FROM wide GROUP BY ALL ORDER BY n DESC, 1, 2, 3, 4, 5, 6 LIMIT 20;
-- wide: four distinct counts
SELECT d_year, count(DISTINCT c_email_address), count(DISTINCT i_brand), count(DISTINCT ca_zip), count(DISTINCT ws_order_number) FROM wide GROUP BY 1 ORDER BY 1;
-- wide: a cube
SELECT d_year, i_category, ca_state, sum(ws_net_paid) FROM wide GROUP BY CUBE (1, 2, 3) ORDER BY 4 DESC NULLS LAST, 1, 2, 3 LIMIT 20;
-- nested: a struct's field
SELECT buyer.store, count(*), count(DISTINCT buyer.customer) FROM baskets GROUP BY 1 ORDER BY 1;
-- nested: unnest and group
SELECT line.item, sum(line.paid) AS paid FROM (SELECT unnest(lines) AS line FROM baskets) GROUP BY 1 ORDER BY paid DESC NULLS LAST, 1 LIMIT 20;
-- nested: a lambda filter
SELECT count(*) FROM baskets WHERE len([l FOR l IN lines IF l.quantity > 98]) > 1;
-- nested: a sum for each list
SELECT ticket, list_sum([l.quantity FOR l IN lines]) AS total FROM baskets ORDER BY total DESC NULLS LAST, 1 LIMIT 20;
-- nested: building lists
SELECT max(len(items)) FROM (SELECT list(ss_item_sk) AS items FROM store_sales GROUP BY ss_ticket_number);
-- json: a filter
SELECT count(*) FROM orders WHERE (body->>'$.ship.carrier') = 'UPS';
-- json: three paths
SELECT body->>'$.ship.mode' AS mode, sum((body->>'$.quantity')::INT), count(DISTINCT body->>'$.item') FROM orders GROUP BY 1 ORDER BY 1;
-- json: writing
SELECT sum(length(to_json({'n': ws_order_number, 'city': ca_city, 'mail': c_email_address}))) FROM wide;
-- strings: a join on addresses
SELECT c.c_birth_country, count(*) AS n FROM wide w JOIN customer c USING (c_email_address) GROUP BY 1 ORDER BY n DESC, 1 LIMIT 20;
-- strings: a join on two names
SELECT count(*) FROM customer a JOIN customer b USING (c_first_name, c_last_name) WHERE a.c_customer_sk < b.c_customer_sk;
-- strings: an anti join
SELECT count(*) FROM wide WHERE i_product_name NOT IN (SELECT i_product_name FROM item WHERE i_size = 'petite' AND i_product_name IS NOT NULL);
-- strings: a join on computed keys
SELECT count(*) FROM wide w JOIN (SELECT DISTINCT upper(ca_city) AS city FROM customer_address WHERE ca_gmt_offset = -8) c ON upper(w.ca_city) = c.city;
-- strings: domains
SELECT split_part(c_email_address, '.', -1) AS ending, count(*) FROM wide GROUP BY 1 ORDER BY 1;
-- strings: concatenation
SELECT count(DISTINCT c_last_name || ', ' || c_first_name || ' of ' || ca_city) FROM wide;
-- strings: a full sort
SELECT sum(n * length(c_email_address)) FROM (SELECT c_email_address, row_number() OVER (ORDER BY c_email_address) AS n FROM wide);
-- windows: a moving average
SELECT count(*) FROM (SELECT cs_quantity, avg(cs_quantity) OVER (PARTITION BY cs_item_sk ORDER BY cs_order_number ROWS 6 PRECEDING) AS mean FROM catalog_sales) WHERE cs_quantity > 2 * mean + 0.001;
-- windows: one running total
SELECT max(total) FROM (SELECT sum(ws_quantity) OVER (ORDER BY ws_order_number, ws_item_sk) AS total FROM web_sales);
-- windows: the top three of each
SELECT count(*), sum(ss_net_paid) FROM (SELECT ss_net_paid FROM store_sales QUALIFY rank() OVER (PARTITION BY ss_customer_sk ORDER BY ss_net_paid DESC NULLS LAST) <= 3);
-- windows: gaps
SELECT avg(gap) FROM (SELECT cs_sold_date_sk - lag(cs_sold_date_sk) OVER (PARTITION BY cs_bill_customer_sk ORDER BY cs_sold_date_sk) AS gap FROM catalog_sales);
-- windows: shares
SELECT count(*) FROM (SELECT cs_net_paid, sum(cs_net_paid) OVER (PARTITION BY cs_order_number) AS total FROM catalog_sales) WHERE cs_net_paid * 2 > total;
-- numbers: medians
SELECT ss_store_sk, median(ss_quantity), quantile_disc(ss_net_paid, 0.99) FROM store_sales GROUP BY 1 ORDER BY 1;
-- numbers: wide decimals
SELECT sum(ss_ext_list_price * ss_list_price * ss_quantity), sum(ss_net_paid * (1 - 0.075)) FROM store_sales;
-- numbers: moments
SELECT inv_warehouse_sk, stddev(inv_quantity_on_hand), corr(inv_quantity_on_hand, inv_item_sk % 7) > 2 FROM inventory GROUP BY 1 ORDER BY 1;
-- sets: pairs in both
SELECT count(*) FROM (SELECT ss_customer_sk, ss_item_sk FROM store_sales INTERSECT SELECT cs_bill_customer_sk, cs_item_sk FROM catalog_sales);
-- deletes: totals
SELECT count(*), sum(ss_net_paid), avg(ss_quantity) FROM thinned;
-- deletes: a filtered grouping
SELECT ss_store_sk, count(*), max(ss_net_profit) FROM thinned WHERE ss_quantity > 50 GROUP BY 1 ORDER BY 1;
-- deletes: a star join
SELECT i_category, d_year, sum(ss_ext_sales_price) FROM thinned JOIN item ON ss_item_sk = i_item_sk JOIN date_dim ON ss_sold_date_sk = d_date_sk GROUP BY 1, 2 ORDER BY 1, 2;
