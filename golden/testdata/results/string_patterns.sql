SELECT s, s LIKE 'a%b%c' AS pieces, s LIKE '_b%' AS second, s LIKE '%b_' AS penultimate, s LIKE '%a_c%' AS inside,
  s ILIKE 'É%' AS folded
FROM VALUES ('abc'), ('a\nb\nc'), ('ébé'), ('aaéc'), (''), (NULL) t(s)
----
s:string | pieces:boolean | second:boolean | penultimate:boolean | inside:boolean | folded:boolean
 | false | false | false | false | false
NULL | NULL | NULL | NULL | NULL | NULL
a\nb\nc | true | false | false | false | false
aaéc | false | false | false | true | false
abc | true | true | true | true | false
ébé | false | true | true | false | true

SELECT p, '50%_\\' LIKE p AS matched FROM VALUES ('50\\%\\_\\\\'), ('%\\_'), ('5_%'), ('%') t(p)
----
p:string | matched:boolean
% | true
%\_ | false
50\%\_\\ | true
5_% | true

SELECT '5%' LIKE '5é%' ESCAPE 'é' AS a, 'a\\b' LIKE 'a\\b' ESCAPE '!' AS b, ilike('A_', 'a!_', '!') AS c
----
a:boolean | b:boolean | c:boolean
true | true | true

SELECT 'ab' LIKE 'a\\b'
----
sql:1:8: error: [INVALID_FORMAT.ESC_IN_THE_MIDDLE] in the pattern 'a\b', the escape character comes before 'b', which needs none (SQLSTATE 42601)
    SELECT 'ab' LIKE 'a\\b'
           ^^^^^^^^^^^^^^^^

SELECT 'ab' LIKE 'x\\'
----
sql:1:8: error: [INVALID_FORMAT.ESC_AT_THE_END] the pattern 'x\' ends with its escape character (SQLSTATE 42601)
    SELECT 'ab' LIKE 'x\\'
           ^^^^^^^^^^^^^^^

SELECT like('a', 'a', '!!')
----
sql:1:8: error: [INVALID_ESCAPE_CHAR] the escape of LIKE must be one character, not "!!" (SQLSTATE 42604)
    SELECT like('a', 'a', '!!')
           ^^^^^^^^^^^^^^^^^^^^

-- Regular expressions have Java's meaning.
SELECT s, s RLIKE '^\\w+$' AS word, s RLIKE '(?i)(.)\\1' AS doubled, regexp_count(s, '[a-z&&[^aeiou]]') AS consonants
FROM VALUES ('aAb'), ('line\n'), ('né') t(s)
----
s:string | word:boolean | doubled:boolean | consonants:int
aAb | true | true | 1
line\n | true | false | 2
né | false | false | 1

SELECT regexp_extract('k=v', '(?<key>\\w)=(\\w)(x)?', 2) AS a, regexp_extract('k', '(x)?k') AS b,
  regexp_extract_all('a1b22', '\\d*', 0) AS c, regexp_substr('a', 'x*') AS d, regexp_instr('é12', '\\d') AS e
----
a:string | b:string | c:array<string> | d:string | e:int
v |  | ["","1","","22",""] | NULL | 2

SELECT regexp_extract('ab', '(a)', 2)
----
sql:1:8: error: [INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX] the group index must be from 0 to 1 for '(a)', not 2 (SQLSTATE 22023)
    SELECT regexp_extract('ab', '(a)', 2)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT regexp_replace('ab cd', '(?<first>\\w)(\\w)', '$2${$}{first}\\$$10') AS a, regexp_replace('aaa', '^a', 'b', 2) AS b,
  regexp_replace('ab', 'x*', '-') AS c, regexp_replace('a', 'x', '$') AS d
----
a:string | b:string | c:string | d:string
ba$a0 dc$c0 | aba | -a-b- | a

SELECT regexp_replace('a', 'a', '$1')
----
sql:1:8: error: [INVALID_REGEXP_REPLACE] '$1' is not a valid replacement for 'a' (SQLSTATE 22023)
    SELECT regexp_replace('a', 'a', '$1')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ $ must name a group; write \\$ and \\\\ for the characters themselves

SELECT regexp_replace('a', 'a', 'b', 0)
----
sql:1:8: error: [DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE] the position of regexp_replace counts from 1 (SQLSTATE 42K09)
    SELECT regexp_replace('a', 'a', 'b', 0)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT 'a' RLIKE '[a'
----
sql:1:8: error: [INVALID_PARAMETER_VALUE.PATTERN] the regular expression '[a' is invalid: a character class is not closed (SQLSTATE 22023)
    SELECT 'a' RLIKE '[a'
           ^^^^^^^^^^^^^^

SELECT s, split(s, ',')[0] AS a, get(split(s, ',+'), 2) AS b, element_at(split(s, ','), -1) AS c,
  try_element_at(split(s, ','), -3) AS d, size(split(s, ',')) AS n
FROM VALUES ('a,,é,c'), (''), ('a,'), (NULL) t(s)
----
s:string | a:string | b:string | c:string | d:string | n:int
 |  | NULL |  | NULL | 1
NULL | NULL | NULL | NULL | NULL | NULL
a, | a | NULL |  | NULL | 2
a,,é,c | a | c | c |  | 4

SELECT split(s, ',')[2] FROM VALUES ('a,b') t(s)
----
sql:1:8: error: [INVALID_ARRAY_INDEX] the index 2 is outside an array of 2 elements (SQLSTATE 22003)
    SELECT split(s, ',')[2] FROM VALUES ('a,b') t(s)
           ^^^^^^^^^^^^^^^^ use get() to get NULL instead

SELECT p, n, split(',a,,é', p, n) AS parts
FROM VALUES (',', -1), (',', 2), (',+', 0), ('', -1), ('', 3), ('(?=,)', -1), ('|', -1) t(p, n)
----
p:string | n:int | parts:array<string>
 | -1 | [",","a",",",",","é"]
 | 3 | [",","a",",,é"]
(?=,) | -1 | [",a",",",",é"]
, | -1 | ["","a","","é"]
, | 2 | ["","a,,é"]
,+ | 0 | ["","a","é"]
| | -1 | [",","a",",",",","é",""]
