CREATE TABLE people (name STRING COLLATE UNICODE_CI_AI, email STRING COLLATE UTF8_LCASE);
INSERT INTO people VALUES ('Zoë', 'Zoe@Example.com'), ('ZOE', 'zoe@example.com'), ('Åsa', 'asa@example.com');

SELECT count(*) FROM people WHERE email = 'ZOE@example.com'; -- 2
SELECT count(DISTINCT name) FROM people;                     -- 2
SELECT name FROM people ORDER BY name LIMIT 1;               -- Åsa
SELECT name FROM people ORDER BY name COLLATE sv LIMIT 1;    -- ZOE, since Swedish has Å after Z
