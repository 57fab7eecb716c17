-- override: events.account_id github.com/google/uuid.UUID
-- override: events.kind Kind
-- override: DATE github.com/sqlc-go/sqlc-go/runtime/gotype.Date
CREATE TABLE events (
  account_id STRING NOT NULL,
  kind STRING NOT NULL,
  amount DECIMAL(12,2) NOT NULL,
  at TIMESTAMP NOT NULL,
  day DATE NOT NULL -- in UTC
) USING parquet OPTIONS (emptyIfMissing true) PARTITIONED BY (day);
