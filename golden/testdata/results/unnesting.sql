CREATE TEMP VIEW owners AS VALUES (1, 'ann', 10), (2, 'bob', 20), (3, 'cy', NULL), (NULL, 'dee', 20), (1, 'eve', 5) AS t(id, name, budget);
CREATE TEMP VIEW pets AS VALUES (1, 'cat', 4), (1, 'dog', 12), (2, 'cat', 4), (2, 'cat', 4), (NULL, 'owl', 7), (9, 'eel', NULL) AS t(owner, kind, cost)

-- An owner without pets gets what each aggregate gives for no rows.
SELECT name, (SELECT count(*) + 1 FROM pets WHERE owner = id) AS n, (SELECT sum(cost) FROM pets WHERE owner = id) AS total,
  (SELECT sort_array(collect_list(kind)) FROM pets WHERE owner = id) AS kinds FROM owners

SELECT name, (SELECT count(*) FROM pets WHERE owner = id HAVING count(*) < 2) AS n FROM owners

SELECT name, (SELECT count(*) FROM pets WHERE owner = id GROUP BY owner) AS n FROM owners

-- A NULL outer value has a place in the domain.
SELECT name, (SELECT count(*) FROM pets WHERE cost < budget OR budget IS NULL) AS n FROM owners

SELECT name, (SELECT max(cost) FROM pets WHERE owner <=> id) AS n FROM owners

SELECT name, (SELECT kind FROM pets WHERE owner = id) AS kind FROM owners

-- Only the rows that are asked about may have a second match.
SELECT name, (SELECT kind FROM pets WHERE cost = budget + 2) AS kind FROM owners

SELECT name FROM owners WHERE id NOT IN (SELECT owner FROM pets)

SELECT name FROM owners WHERE id NOT IN (SELECT owner FROM pets WHERE cost > budget)

SELECT name FROM owners WHERE (id, budget) NOT IN (SELECT owner, cost + 6 FROM pets)

SELECT name, id IN (SELECT owner FROM pets) AS yes, id NOT IN (SELECT owner FROM pets) AS no FROM owners

SELECT name FROM owners WHERE NOT (budget > 15 OR id IN (SELECT owner FROM pets WHERE cost > budget))

SELECT name, kind FROM owners LEFT JOIN LATERAL (SELECT kind FROM pets WHERE owner = id ORDER BY cost DESC LIMIT 1 OFFSET 1)

SELECT name, kind, r FROM owners, LATERAL (SELECT kind, rank() OVER (ORDER BY cost) AS r FROM pets WHERE cost < budget AND owner = 1)

SELECT name, n FROM owners, LATERAL (SELECT count(*) AS n FROM pets WHERE owner = id UNION ALL SELECT budget)

SELECT name, kind FROM owners, LATERAL (SELECT kind FROM pets WHERE owner = id EXCEPT ALL SELECT 'cat')

SELECT name, a, b FROM owners, LATERAL (
  SELECT a, b FROM (SELECT kind AS a FROM pets WHERE owner = id) FULL JOIN (SELECT kind AS b FROM pets WHERE cost > budget) ON a = b)

SELECT name, kind FROM owners LEFT JOIN pets ON owner = id AND EXISTS (SELECT * FROM pets p WHERE p.cost > budget)

SELECT name, (WITH own AS (SELECT cost FROM pets WHERE owner = id) SELECT max(x.cost - y.cost) FROM own x, own y) AS spread FROM owners

-- A division stays behind the condition that guards it.
SELECT name FROM owners JOIN pets ON owner = id WHERE cost != 4 AND budget / (cost - 4) > 1

WITH shares AS (SELECT kind, 8 / (cost - 4) AS share, cost FROM pets)
SELECT a.kind, b.share FROM shares a JOIN shares b USING (kind) WHERE a.cost > 4 AND b.cost > 7

SELECT kind FROM pets INTERSECT ALL SELECT * FROM VALUES ('cat'), ('cat'), ('owl'), ('owl')

SELECT count(DISTINCT kind) AS a, sum(DISTINCT cost) FILTER (WHERE owner = 2) AS b, count(*) AS c, count(DISTINCT owner, kind) AS d FROM pets

SELECT count(DISTINCT kind) AS a, count(DISTINCT cost) AS b, count(*) AS c, collect_list(cost) AS d FROM pets WHERE cost > 99

-- Each reader's LIMIT ends its own recursion.
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
SELECT (SELECT max(i) FROM (SELECT * FROM n LIMIT 4)) AS a, (SELECT max(i) FROM (SELECT * FROM n LIMIT 2)) AS b

-- These are large enough to be aggregated before the join and before the grouping sets.
SELECT d.id % 2 AS odd, count(f.id) AS n, sum(CASE WHEN d.id > 2 THEN cast(f.id AS INT) END) AS total
FROM range(6) d LEFT JOIN (SELECT cast(id AS INT) AS id, k FROM range(20000), VALUES (1), (2), (3) AS t(k)) f ON f.k = d.id GROUP BY 1

SELECT a.id AS a, b.id AS b, count(*) AS n, max(f.id) AS most FROM range(2) a, range(2) b, range(20000) f GROUP BY ROLLUP (a.id, b.id)
