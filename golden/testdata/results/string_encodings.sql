SELECT replace(base64(repeat('x', 58)), '\r\n', '|') AS lines, string(unbase64('aG k')) AS lenient,
  string(to_binary('aG k=', 'BASE64')) AS strict, hex(to_binary('abc')) AS odd
----
lines:string | lenient:string | strict:string | odd:string
eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4|eA== | hi | hi | 0ABC

SELECT s, hex(try_to_binary(s, 'base64')) AS bytes
FROM VALUES ('QQ'), ('QQ=='), ('QQ='), ('Q'), ('Q!Q'), ('QQ= ='), ('QQ== '), ('QUI= '), ('QUJD=') t(s)
----
s:string | bytes:string
Q | NULL
Q!Q | NULL
QQ | 41
QQ= = | NULL
QQ= | NULL
QQ==  | NULL
QQ== | 41
QUI=  | NULL
QUJD= | NULL

SELECT to_binary('0g')
----
sql:1:8: error: [CONVERSION_INVALID_INPUT] '0g' is not valid hexadecimal (SQLSTATE 22018)
    SELECT to_binary('0g')
           ^^^^^^^^^^^^^^^ try_to_binary gives NULL instead

SELECT to_binary('00', 'octal')
----
sql:1:8: error: [DATATYPE_MISMATCH.INVALID_ARG_VALUE] the format of to_binary must be 'hex', 'base64', 'utf-8' or 'utf8' (SQLSTATE 42K09)
    SELECT to_binary('00', 'octal')
           ^^^^^^^^^^^^^^^^^^^^^^^^

SELECT c, hex(encode('aé', c)) AS bytes, decode(encode('aé', c), c) AS back
FROM VALUES ('utf-8'), ('ISO-8859-1'), ('UTF-16'), ('UTF-16LE'), ('UTF-16BE'), ('UTF-32') t(c)
----
c:string | bytes:string | back:string
ISO-8859-1 | 61E9 | aé
UTF-16 | FEFF006100E9 | aé
UTF-16BE | 006100E9 | aé
UTF-16LE | 6100E900 | aé
UTF-32 | 00000061000000E9 | aé
utf-8 | 61C3A9 | aé

SELECT decode(X'FFFE4100FDFF', 'UTF-16') AS marked
----
marked:string
A�

SELECT decode(X'D800', 'UTF-16BE')
----
sql:1:8: error: [MALFORMED_CHARACTER_CODING] X'D800' is not valid UTF-16BE (SQLSTATE 22000)
    SELECT decode(X'D800', 'UTF-16BE')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT encode('€', 'ISO-8859-1')
----
sql:1:8: error: [MALFORMED_CHARACTER_CODING] '€' cannot be encoded in ISO-8859-1 (SQLSTATE 22000)
    SELECT encode('€', 'ISO-8859-1')
           ^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT encode('a', 'EBCDIC')
----
sql:1:8: error: [INVALID_PARAMETER_VALUE.CHARSET] 'EBCDIC' is not a supported character set (SQLSTATE 22023)
    SELECT encode('a', 'EBCDIC')
           ^^^^^^^^^^^^^^^^^^^^^ use US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32

SELECT n, decode(n, 1, 'one', NULL, 'none', 'many') AS word, decode(n, 2, 20) AS number FROM VALUES (1), (2), (NULL) t(n)
----
n:int | word:string | number:bigint
1 | one | NULL
2 | many | 20
NULL | none | NULL

SELECT hex(b) AS bytes, is_valid_utf8(b) AS valid, hex(make_valid_utf8(b)) AS mended, try_validate_utf8(b) AS checked
FROM VALUES (X'C3A9'), (X'E28241'), (X'8080'), (X'EDA080'), (X'F09F98'), (X'C0AF') t(b)
----
bytes:string | valid:boolean | mended:string | checked:string
8080 | false | EFBFBDEFBFBD | NULL
C0AF | false | EFBFBDEFBFBD | NULL
C3A9 | true | C3A9 | é
E28241 | false | EFBFBD41 | NULL
EDA080 | false | EFBFBDEFBFBDEFBFBD | NULL
F09F98 | false | EFBFBD | NULL

SELECT validate_utf8(X'FF')
----
sql:1:8: error: [INVALID_UTF8_STRING] "\xff" is not valid UTF-8 (SQLSTATE 22029)
    SELECT validate_utf8(X'FF')
           ^^^^^^^^^^^^^^^^^^^^

-- Digests and hashes.
SELECT md5('') AS a, sha1('é') AS b, crc32('123456789') AS c, sha2('a', 224) AS d, sha2('a', 0) = sha2('a', 256) AS e,
  length(sha2('a', 384)) AS f, sha2('a', 1) AS g
----
a:string | b:string | c:bigint | d:string | e:boolean | f:int | g:string
d41d8cd98f00b204e9800998ecf8427e | bf15be717ac1b080b4f1c456692825891ff5073d | 3421780262 | abd37534c7d9a2efb9465de931cd7055ffdb8879563ae98078d6d6d5 | true | 96 | NULL

SELECT hash(true, 1Y, -2S, 3, 4L) AS integers, hash(1.5F, -0.0D, double('NaN'), float('NaN')) AS floats,
  hash(1.25, -12345678901234567890.5, CAST(128 AS DECIMAL(30))) AS decimals, hash('héllo!', X'FF', '') AS strings,
  hash(NULL) AS nothing
----
integers:int | floats:int | decimals:int | strings:int | nothing:int
-2066836624 | 2112371206 | 1731374089 | -2137034739 | 42

SELECT xxhash64(true, 1Y, -2S, 3, 4L) AS integers, xxhash64(1.5F, -0.0D, double('NaN')) AS floats,
  xxhash64(1.25, -12345678901234567890.5) AS decimals, xxhash64(repeat('é', 40), X'FF') AS strings
----
integers:bigint | floats:bigint | decimals:bigint | strings:bigint
2003150512819751613 | -9134544272342018589 | -7462748674228557303 | -7821793861126444115

SELECT hash(DATE'2001-02-03', TIMESTAMP_NTZ'2001-02-03 04:05:06', INTERVAL 2 YEARS, INTERVAL 3 HOURS) AS times,
  hash(make_interval(1, 2, 3, 4, 5, 6, id + 7)) AS calendar, xxhash64(array(struct(1, 'a'), NULL), array()) AS nested
FROM range(1)
----
times:int | calendar:int | nested:bigint
464435401 | 763270196 | 8205864924878002737

SELECT hash(array(map(1, 2)))
----
sql:1:8: error: [DATATYPE_MISMATCH.HASH_MAP_TYPE] hash takes no MAP, because equal maps may list their entries differently (SQLSTATE 42K09)
    SELECT hash(array(map(1, 2)))
           ^^^^^^^^^^^^^^^^^^^^^^

-- AES.
SELECT m, string(aes_decrypt(aes_encrypt('sixteen bytes...', 'a key of 16 byte', m), 'a key of 16 byte', m)) AS back,
  length(aes_encrypt('sixteen bytes...', 'a key of 16 byte', m)) AS size
FROM VALUES ('GCM'), ('cbc'), ('ECB') t(m)
----
m:string | back:string | size:int
ECB | sixteen bytes... | 32
GCM | sixteen bytes... | 44
cbc | sixteen bytes... | 48

SELECT hex(aes_encrypt('hi', 'a key of 16 byte', 'GCM', 'NONE', 'twelve bytes', 'aad')) AS gcm,
  hex(aes_encrypt('hi', 'a key of 16 byte', 'CBC', 'PKCS', 'sixteen bytes...')) AS cbc
----
gcm:string | cbc:string
7477656C76652062797465732B1C7A04C6A84FCE9FCF9E2CB5FDD9721C90 | 7369787465656E2062797465732E2E2E68F619CD1FCB640AE6176E9C2D33ADE3

-- Each row gets its own initialization vector.
SELECT count(DISTINCT substring(aes_encrypt(string(id), 'a key of 16 byte'), 1, 12)) AS vectors FROM range(5)
----
vectors:bigint
5

SELECT try_aes_decrypt(aes_encrypt('hi', 'a key of 16 byte'), 'another 16 bytes') AS wrong_key
----
wrong_key:binary
NULL

SELECT aes_encrypt('hi', 'short')
----
sql:1:8: error: [INVALID_PARAMETER_VALUE.AES_KEY_LENGTH] an AES key has 16, 24 or 32 bytes, not 5 (SQLSTATE 22023)
    SELECT aes_encrypt('hi', 'short')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT aes_encrypt('hi', 'a key of 16 byte', 'GCM', 'PKCS')
----
sql:1:8: error: [UNSUPPORTED_FEATURE.AES_MODE] AES-GCM with the padding PKCS is not supported (SQLSTATE 0A000)
    SELECT aes_encrypt('hi', 'a key of 16 byte', 'GCM', 'PKCS')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ use GCM with NONE, or CBC or ECB with PKCS

-- URLs.
SELECT u, try_parse_url(u, 'HOST') AS host, try_parse_url(u, 'AUTHORITY') AS authority, try_parse_url(u, 'FILE') AS file,
  try_parse_url(u, 'QUERY', 'b') AS b, try_parse_url(u, 'REF') AS ref
FROM VALUES ('https://me@example.com:8/p%20q?ab=1&b=2#top'), ('http://under_score.example/'), ('http://[2001:db8::1]?b='),
  ('mailto:me@example.com'), ('/only/path#'), ('http://example.com/a|b') t(u)
----
u:string | host:string | authority:string | file:string | b:string | ref:string
/only/path# | NULL | NULL | /only/path | NULL |
http://[2001:db8::1]?b= | [2001:db8::1] | [2001:db8::1] | ?b= |  | NULL
http://example.com/a|b | NULL | NULL | NULL | NULL | NULL
http://under_score.example/ | NULL | under_score.example | / | NULL | NULL
https://me@example.com:8/p%20q?ab=1&b=2#top | example.com | me@example.com:8 | /p%20q?ab=1&b=2 | 2 | top
mailto:me@example.com | NULL | NULL | NULL | NULL | NULL

SELECT parse_url('no spaces', 'PATH')
----
sql:1:8: error: [INVALID_URL] 'no spaces' is not a valid URL (SQLSTATE 22P02)
    SELECT parse_url('no spaces', 'PATH')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ try_parse_url gives NULL instead

SELECT url_encode('a b+*~é/') AS a, url_decode('a+b%2B%C3%A9%FF') AS b, try_url_decode('%4') AS c
----
a:string | b:string | c:string
a+b%2B*%7E%C3%A9%2F | a b+é� | NULL

-- The rest.
SELECT n, bitmap_bucket_number(n) AS bucket, bitmap_bit_position(n) AS position
FROM VALUES (-32769), (0), (32768), (32769) t(n)
----
n:int | bucket:bigint | position:bigint
-32769 | -1 | 1
0 | 0 | 0
32768 | 1 | 32767
32769 | 2 | 0

SELECT bitmap_count(X'0F81') AS bits, assert_true(1 < 2) AS holds
----
bits:bigint | holds:void
6 | NULL

SELECT assert_true(n < 2, 'too big') FROM VALUES (1), (2) t(n)
----
sql:1:8: error: [USER_RAISED_EXCEPTION] too big (SQLSTATE P0001)
    SELECT assert_true(n < 2, 'too big') FROM VALUES (1), (2) t(n)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT if(n > 5, raise_error('never'), n) AS guarded FROM VALUES (1), (2) t(n)
----
guarded:int
1
2

-- The error is raised although its NULL is converted, and never read.
SELECT if(id > 1, raise_error('too big: ' || id), id) FROM range(3)
----
sql:2:19: error: [USER_RAISED_EXCEPTION] too big: 2 (SQLSTATE P0001)
    SELECT if(id > 1, raise_error('too big: ' || id), id) FROM range(3)
                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT coalesce(assert_true(id < 1), 5) FROM range(3)
----
sql:1:17: error: [USER_RAISED_EXCEPTION] the condition of assert_true is not true (SQLSTATE P0001)
    SELECT coalesce(assert_true(id < 1), 5) FROM range(3)
                    ^^^^^^^^^^^^^^^^^^^

SELECT count(DISTINCT u) AS ids,
  bool_and(u RLIKE '^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$') AS shaped
FROM (SELECT uuid() AS u FROM range(50))
----
ids:bigint | shaped:boolean
50 | true

SELECT randstr(6, 7) AS seeded, randstr(9) RLIKE '^[0-9a-zA-Z]{9}$' AS shaped, current_user() = session_user() AS same,
  current_catalog() AS catalog
----
seeded:string | shaped:boolean | same:boolean | catalog:string
6Ogz59 | true | true | spark_catalog
