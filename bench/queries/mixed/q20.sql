-- Set operations.
SELECT count(*), sum(visit) FROM ((SELECT visit FROM events WHERE kind = 'view' INTERSECT SELECT visit FROM events WHERE kind = 'cart') EXCEPT SELECT visit FROM events WHERE kind = 'buy') t
