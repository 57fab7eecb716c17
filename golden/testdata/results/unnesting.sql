CREATE TEMP VIEW owners AS VALUES (1, 'ann', 10), (2, 'bob', 20), (3, 'cy', NULL), (NULL, 'dee', 20), (1, 'eve', 5) AS t(id, name, budget);
CREATE TEMP VIEW pets AS VALUES (1, 'cat', 4), (1, 'dog', 12), (2, 'cat', 4), (2, 'cat', 4), (NULL, 'owl', 7), (9, 'eel', NULL) AS t(owner, kind, cost)

-- An owner without pets gets what each aggregate gives for no rows.
SELECT name, (SELECT count(*) + 1 FROM pets WHERE owner = id) AS n, (SELECT sum(cost) FROM pets WHERE owner = id) AS total,
  (SELECT sort_array(collect_list(kind)) FROM pets WHERE owner = id) AS kinds FROM owners
----
name:string | n:bigint | total:bigint | kinds:array<string>
ann | 3 | 16 | ["cat","dog"]
bob | 3 | 8 | ["cat","cat"]
cy | 1 | NULL | []
dee | 1 | NULL | []
eve | 3 | 16 | ["cat","dog"]

SELECT name, (SELECT count(*) FROM pets WHERE owner = id HAVING count(*) < 2) AS n FROM owners
----
name:string | n:bigint
ann | NULL
bob | NULL
cy | 0
dee | 0
eve | NULL

SELECT name, (SELECT count(*) FROM pets WHERE owner = id GROUP BY owner) AS n FROM owners
----
name:string | n:bigint
ann | 2
bob | 2
cy | NULL
dee | NULL
eve | 2

-- A NULL outer value has a place in the domain.
SELECT name, (SELECT count(*) FROM pets WHERE cost < budget OR budget IS NULL) AS n FROM owners
----
name:string | n:bigint
ann | 4
bob | 5
cy | 6
dee | 5
eve | 3

SELECT name, (SELECT max(cost) FROM pets WHERE owner <=> id) AS n FROM owners
----
name:string | n:int
ann | 12
bob | 4
cy | NULL
dee | 7
eve | 12

SELECT name, (SELECT kind FROM pets WHERE owner = id) AS kind FROM owners
----
sql:1:14: error: [SCALAR_SUBQUERY_TOO_MANY_ROWS] a subquery used as a value gave more than one row (SQLSTATE 21000)
    SELECT name, (SELECT kind FROM pets WHERE owner = id) AS kind FROM owners
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

-- Only the rows that are asked about may have a second match.
SELECT name, (SELECT kind FROM pets WHERE cost = budget + 2) AS kind FROM owners
----
name:string | kind:string
ann | dog
bob | NULL
cy | NULL
dee | NULL
eve | owl

SELECT name FROM owners WHERE id NOT IN (SELECT owner FROM pets)
----
name:string

SELECT name FROM owners WHERE id NOT IN (SELECT owner FROM pets WHERE cost > budget)
----
name:string
bob
cy
dee

SELECT name FROM owners WHERE (id, budget) NOT IN (SELECT owner, cost + 6 FROM pets)
----
name:string
bob
eve

SELECT name, id IN (SELECT owner FROM pets) AS yes, id NOT IN (SELECT owner FROM pets) AS no FROM owners
----
name:string | yes:boolean | no:boolean
ann | true | false
bob | true | false
cy | false | false
dee | false | false
eve | true | false

SELECT name FROM owners WHERE NOT (budget > 15 OR id IN (SELECT owner FROM pets WHERE cost > budget))
----
name:string

SELECT name, kind FROM owners LEFT JOIN LATERAL (SELECT kind FROM pets WHERE owner = id ORDER BY cost DESC LIMIT 1 OFFSET 1)
----
name:string | kind:string
ann | cat
bob | cat
cy | NULL
dee | NULL
eve | cat

SELECT name, kind, r FROM owners, LATERAL (SELECT kind, rank() OVER (ORDER BY cost) AS r FROM pets WHERE cost < budget AND owner = 1)
----
name:string | kind:string | r:int
ann | cat | 1
bob | cat | 1
bob | dog | 2
dee | cat | 1
dee | dog | 2
eve | cat | 1

SELECT name, n FROM owners, LATERAL (SELECT count(*) AS n FROM pets WHERE owner = id UNION ALL SELECT budget)
----
name:string | n:bigint
ann | 10
ann | 2
bob | 2
bob | 20
cy | 0
cy | NULL
dee | 0
dee | 20
eve | 2
eve | 5

SELECT name, kind FROM owners, LATERAL (SELECT kind FROM pets WHERE owner = id EXCEPT ALL SELECT 'cat')
----
name:string | kind:string
ann | dog
bob | cat
eve | dog

SELECT name, a, b FROM owners, LATERAL (
  SELECT a, b FROM (SELECT kind AS a FROM pets WHERE owner = id) FULL JOIN (SELECT kind AS b FROM pets WHERE cost > budget) ON a = b)
----
name:string | a:string | b:string
ann | cat | NULL
ann | dog | dog
bob | cat | NULL
bob | cat | NULL
eve | NULL | owl
eve | cat | NULL
eve | dog | dog

SELECT name, kind FROM owners LEFT JOIN pets ON owner = id AND EXISTS (SELECT * FROM pets p WHERE p.cost > budget)
----
name:string | kind:string
ann | cat
ann | dog
bob | NULL
cy | NULL
dee | NULL
eve | cat
eve | dog

SELECT name, (WITH own AS (SELECT cost FROM pets WHERE owner = id) SELECT max(x.cost - y.cost) FROM own x, own y) AS spread FROM owners
----
name:string | spread:int
ann | 8
bob | 0
cy | NULL
dee | NULL
eve | 8

-- A division stays behind the condition that guards it.
SELECT name FROM owners JOIN pets ON owner = id WHERE cost != 4 AND budget / (cost - 4) > 1
----
name:string
ann

SELECT kind FROM pets INTERSECT ALL SELECT * FROM VALUES ('cat'), ('cat'), ('owl'), ('owl')
----
kind:string
cat
cat
owl

SELECT count(DISTINCT kind) AS a, sum(DISTINCT cost) FILTER (WHERE owner = 2) AS b, count(*) AS c, count(DISTINCT owner, kind) AS d FROM pets
----
a:bigint | b:bigint | c:bigint | d:bigint
4 | 4 | 6 | 4

SELECT count(DISTINCT kind) AS a, count(DISTINCT cost) AS b, count(*) AS c, collect_list(cost) AS d FROM pets WHERE cost > 99
----
a:bigint | b:bigint | c:bigint | d:array<int>
0 | 0 | 0 | []

-- Each reader's LIMIT ends its own recursion.
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
SELECT (SELECT max(i) FROM (SELECT * FROM n LIMIT 4)) AS a, (SELECT max(i) FROM (SELECT * FROM n LIMIT 2)) AS b
----
a:int | b:int
4 | 2

-- These are large enough to be aggregated before the join and before the grouping sets.
SELECT d.id % 2 AS odd, count(f.id) AS n, sum(CASE WHEN d.id > 2 THEN cast(f.id AS INT) END) AS total
FROM range(6) d LEFT JOIN (SELECT cast(id AS INT) AS id, k FROM range(20000), VALUES (1), (2), (3) AS t(k)) f ON f.k = d.id GROUP BY 1
----
odd:bigint | n:bigint | total:bigint
0 | 20000 | NULL
1 | 40000 | 199990000

SELECT a.id AS a, b.id AS b, count(*) AS n, max(f.id) AS most FROM range(2) a, range(2) b, range(20000) f GROUP BY ROLLUP (a.id, b.id)
----
a:bigint | b:bigint | n:bigint | most:bigint
0 | 0 | 20000 | 19999
0 | 1 | 20000 | 19999
0 | NULL | 40000 | 19999
1 | 0 | 20000 | 19999
1 | 1 | 20000 | 19999
1 | NULL | 40000 | 19999
NULL | NULL | 80000 | 19999

-- The finest groups are as many as the rows, so each level is computed from the one before.
SELECT level, count(*) AS groups, sum(n) AS n, max(total) AS most FROM (
  SELECT grouping_id() AS level, count(*) AS n, sum(id) AS total FROM range(20000) GROUP BY ROLLUP (id % 2, id % 10, id)) GROUP BY level
----
level:bigint | groups:bigint | n:bigint | most:bigint
0 | 20000 | 20000 | 19999
1 | 10 | 20000 | 20008000
3 | 2 | 20000 | 100000000
7 | 1 | 20000 | 199990000

-- Owners with the same id still get their own draw.
SELECT count(DISTINCT r) AS n FROM (SELECT (SELECT rand() + id) AS r FROM owners)
----
n:bigint
4
