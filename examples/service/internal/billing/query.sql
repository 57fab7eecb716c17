-- name: Record :execrows
-- Record stores all the new events, or none.
INSERT INTO events
SELECT account_id, kind, amount, at, date_from_unix_date(int(floor(unix_seconds(at) / 86400))) FROM new_events;

-- name: ListEvents :many
-- With no kinds it lists all. It opens no file of a day before since.
SELECT * FROM events
WHERE account_id = :account
  AND (sqlc.narg(since) IS NULL OR day >= :since)
  AND (sqlc.empty(kinds) OR kind IN (sqlc.slice(kinds)))
ORDER BY sqlc.order(sort, at, amount) LIMIT :n;

-- name: DailyTotals :many
-- The days are those of the call's time zone.
SELECT to_date(at) AS date, sum(IF(kind = 'refund', -amount, amount)) AS total
FROM events WHERE account_id = :account
GROUP BY 1 ORDER BY 1;
