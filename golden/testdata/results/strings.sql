-- Positions count characters in a string, and bytes in a binary.
SELECT s, length(s) AS chars, octet_length(s) AS bytes, bit_length(s) AS bits, ascii(s) AS code, reverse(s) AS back
FROM VALUES (''), ('naïve 😀'), ('éa'), (NULL) t(s)
----
s:string | chars:int | bytes:int | bits:int | code:int | back:string
 | 0 | 0 | 0 | 0 |
NULL | NULL | NULL | NULL | NULL | NULL
naïve 😀 | 7 | 11 | 88 | 110 | 😀 evïan
éa | 2 | 3 | 24 | 233 | aé

SELECT p, n, substring('héllo wörld, again', p, n) AS chars, hex(substring(X'0102030405', p, n)) AS bytes
FROM VALUES (0, 2), (2, 10), (-3, 2), (-20, 4), (-7, 3), (30, 1), (2, -1), (3, 2147483647) t(p, n)
----
p:int | n:int | chars:string | bytes:string
-20 | 4 | hé |
-3 | 2 | ai | 0304
-7 | 3 | , a | 01
0 | 2 | hé | 0102
2 | -1 |  |
2 | 10 | éllo wörld | 02030405
3 | 2147483647 | llo wörld, again | 030405
30 | 1 |  |

SELECT n, left('añb', n) AS l, right('añb', n) AS r, hex(left(X'0A0B0C', n)) AS b FROM VALUES (-1), (0), (2), (9) t(n)
----
n:int | l:string | r:string | b:string
-1 |  |  |
0 |  |  |
2 | añ | ñb | 0A0B
9 | añb | añb | 0A0B0C

SELECT p, n, overlay('größer' PLACING 'SS' FROM p FOR n) AS s, hex(overlay(X'010203' PLACING X'FF' FROM p FOR n)) AS b
FROM VALUES (4, 1), (1, 0), (2, -1), (0, 1), (9, 1) t(p, n)
----
p:int | n:int | s:string | b:string
0 | 1 | SSgrößer | FF010203
1 | 0 | SSgrößer | FF010203
2 | -1 | gSSßer | 01FF03
4 | 1 | gröSSer | 010203FF
9 | 1 | größerSS | 010203FF

SELECT overlay(X'01' PLACING 'a' FROM 1)
----
sql:1:8: error: [DATATYPE_MISMATCH.DATA_DIFF_TYPES] the values of overlay have no type in common: BINARY, STRING (SQLSTATE 42K09)
    SELECT overlay(X'01' PLACING 'a' FROM 1)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT n, substring_index('a..b...c', '..', n) AS s, split_part('a..b...c', '..', n) AS p
FROM VALUES (1), (2), (3), (4), (-1), (-2), (-4) t(n)
----
n:int | s:string | p:string
-1 | c | .c
-2 | .c | b
-4 | a..b...c |
1 | a | a
2 | a..b | b
3 | a..b. | .c
4 | a..b...c |

SELECT split_part('a,b', ',', 0)
----
sql:1:8: error: [INVALID_INDEX_OF_ZERO] there is no part 0: the first is 1, and the last is -1 (SQLSTATE 22003)
    SELECT split_part('a,b', ',', 0)
           ^^^^^^^^^^^^^^^^^^^^^^^^^

-- Searching.
SELECT p, locate('ß', 'aßbß', p) AS found, locate('', 'ab', p) AS empty FROM VALUES (0), (1), (3), (9), (NULL) t(p)
----
p:int | found:int | empty:int
0 | 0 | 0
1 | 2 | 1
3 | 4 | 1
9 | 0 | 1
NULL | 0 | 0

SELECT instr('ñandú', 'dú') AS a, position('x' IN 'abc') AS b, find_in_set('', 'a,,b') AS c, find_in_set('a,b', 'a,b') AS d
----
a:int | b:int | c:int | d:int
4 | 0 | 2 | 0

SELECT contains(repeat('ab', 50) || 'c', 'babc') AS a, contains(X'00FF', X'FF') AS b, startswith(123, 12) AS c,
  endswith('a', '') AS d
----
a:boolean | b:boolean | c:boolean | d:boolean
true | true | true | true

-- Building.
SELECT concat() AS a, 'x' || 1 || true AS b, concat('a', NULL) AS c, typeof(X'41' || X'42') AS d,
  typeof(concat(X'41', X'42', 'c')) AS e
----
a:string | b:string | c:string | d:string | e:string
 | x1true | NULL | binary | string

SELECT concat_ws('-', NULL, 'a', '', 2) AS a,
  concat_ws('-', array('a', NULL), 'b', CAST(NULL AS ARRAY<STRING>), array(1)) AS b
----
a:string | b:string
a--2 | a-b-1

SELECT n, elt(n, 'a', 10 / (n - 1)) AS picked FROM VALUES (1), (2), (NULL) t(n)
----
n:int | picked:string
1 | a
2 | 10.0
NULL | NULL

SELECT elt(0, 'a')
----
sql:1:8: error: [INVALID_ARRAY_INDEX] elt was asked for input 0 of 1 (SQLSTATE 22003)
    SELECT elt(0, 'a')
           ^^^^^^^^^^^

SELECT n, lpad('añ', n, 'é-') AS l, rpad('añ', n, 'é-') AS r, lpad('añ', n, '') AS e, hex(rpad(X'0102', abs(n))) AS b
FROM VALUES (-1), (1), (2), (5) t(n)
----
n:int | l:string | r:string | e:string | b:string
-1 |  |  |  | 01
1 | a | a | a | 01
2 | añ | añ | añ | 0102
5 | é-éañ | añé-é | añ | 0102000000

SELECT repeat('ab', 3) AS a, repeat('ab', -1) AS b, '[' || space(2) || ']' AS c, chr(233) AS d, chr(321) AS e, chr(-1) AS f,
  quote('it\'s') AS g
----
a:string | b:string | c:string | d:string | e:string | f:string | g:string
ababab |  | [  ] | é | A |  | 'it\'s'

SELECT replace('aaa', 'aa', 'b') AS a, replace('abc', '', 'x') AS b, replace('a-b', '-') AS c,
  translate('añob', 'ñoañ', 'nó') AS d
----
a:string | b:string | c:string | d:string
ba | abc | ab | nób

SELECT '[' || trim('\t a  ') || ']' AS a, trim(LEADING 'éx' FROM 'xéaé') AS b, rtrim('xé', 'éaéx') AS c,
  btrim('xax', 'x') AS d
----
a:string | b:string | c:string | d:string
[\t a] | aé | éa | a

-- Case follows Unicode's full mappings.
SELECT s, upper(s) AS u, lower(s) AS l, initcap(s) AS i
FROM VALUES ('mIxEd 1st a-b@[z]'), ('straße'), ('ΟΔΟΣ ΑΣ'), ('ǆ İ'), ('') t(s)
----
s:string | u:string | l:string | i:string
 |  |  |
mIxEd 1st a-b@[z] | MIXED 1ST A-B@[Z] | mixed 1st a-b@[z] | Mixed 1st A-b@[z]
straße | STRASSE | straße | Straße
ǆ İ | Ǆ İ | ǆ i̇ | ǅ İ
ΟΔΟΣ ΑΣ | ΟΔΟΣ ΑΣ | οδος ας | Οδος Ας

-- Likeness and masks.
SELECT a, b, levenshtein(a, b) AS d, levenshtein(a, b, 1) AS near
FROM VALUES ('', 'ab'), ('café', 'cafe'), ('flaw', 'lawn'), ('a', 'a') t(a, b)
----
a:string | b:string | d:int | near:int
 | ab | 2 | -1
a | a | 0 | 0
café | cafe | 1 | 1
flaw | lawn | 2 | -1

SELECT s, soundex(s) AS code, luhn_check(s) AS luhn
FROM VALUES ('Ashcraft'), ('tymczak'), ('Pf-ister'), ('59'), ('95'), ('') t(s)
----
s:string | code:string | luhn:boolean
 |  | false
59 | 59 | true
95 | 95 | false
Ashcraft | A261 | false
Pf-ister | P236 | false
tymczak | T522 | false

SELECT mask('Éa1 😀') AS a, mask('Éa1 😀', otherChar => '*', digitChar => NULL) AS b
----
a:string | b:string
Xxn 😀 | Xx1***

SELECT mask('a', '')
----
sql:1:8: error: [DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE] argument 2 of mask must be one character (SQLSTATE 42K09)
    SELECT mask('a', '')
           ^^^^^^^^^^^^^

SELECT mask(7)
----
sql:1:8: error: [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] argument 1 of mask must be STRING, not INT (SQLSTATE 42K09)
    SELECT mask(7)
           ^^^^^^^

SELECT sentences('It\'s well-known. Pi is 3.14, e.g. here! "Really?" Yes') AS s
----
s:array<array<string>>
[["It's","well-known"],["Pi","is","3.14","e.g","here"],["Really"],["Yes"]]
