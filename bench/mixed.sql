-- The tables of the mixed set, in DuckDB's dialect: shuffled rows, NULLs, and dense, sparse, skewed and string keys.
CREATE MACRO pick(i, salt, n) AS (hash(i, salt) % n::UBIGINT)::BIGINT;
CREATE MACRO scatter(n) AS (hash(n, 'sparse') >> 2)::BIGINT;
CREATE TABLE users AS
SELECT i AS id, scatter(i) AS token, 'user-' || md5(i::VARCHAR)[1:12] AS name, 'country ' || pick(i, 1, 120) AS country,
       (18 + pick(i, 2, 60))::INT AS age
FROM range((500000 * getvariable('scale'))::BIGINT) t(i) ORDER BY hash(i, 3);
CREATE TABLE events AS
WITH drawn AS (SELECT i, pick(i, 1, (500000 * getvariable('scale'))::BIGINT) AS u FROM range((5000000 * getvariable('scale'))::BIGINT) t(i))
SELECT i AS id, u AS user_id, scatter(u) AS token, 'user-' || md5(u::VARCHAR)[1:12] AS user_name,
       pick(i, 2, (3000000 * getvariable('scale'))::BIGINT) AS visit,
       floor(pow(100000, pick(i, 3, 1000000) / 1000000))::INT AS item,
       ['view', 'view', 'view', 'search', 'cart', 'buy'][1 + pick(i, 4, 6)] AS kind,
       CASE WHEN pick(i, 5, 5) > 0 THEN (pick(i, 6, 100000) / 100)::DECIMAL(10,2) END AS amount,
       CASE WHEN pick(i, 7, 10) > 0 THEN pick(i, 8, 1000000) / 1000 END AS seconds,
       DATE '2025-01-01' + pick(i, 9, 730)::INT AS day,
       '/shop/' || pick(i, 10, 300) || '/page?q=' || md5((i % 700000)::VARCHAR)[1:8] AS url
FROM drawn ORDER BY hash(i, 11);
