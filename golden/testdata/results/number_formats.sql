SELECT s, try_to_number(s, 'S$9,999.99') AS signed, try_to_number(s, '099PR') AS bracketed,
  try_to_number(s, '9g999d9mi') AS trailing
FROM VALUES ('-$1,234.5'), ('$.25'), ('<012>'), ('12'), ('1,000.5-'), ('1234'), ('') t(s)
----
s:string | signed:decimal(6,2) | bracketed:decimal(3,0) | trailing:decimal(5,1)
 | NULL | NULL | NULL
$.25 | 0.25 | NULL | NULL
-$1,234.5 | -1234.50 | NULL | NULL
1,000.5- | NULL | NULL | -1000.5
12 | NULL | NULL | 12.0
1234 | NULL | NULL | NULL
<012> | NULL | -12 | NULL

SELECT to_number('1x', '99')
----
sql:1:8: error: [INVALID_FORMAT.MISMATCH_INPUT] '1x' does not match the number format '99' (SQLSTATE 42601)
    SELECT to_number('1x', '99')
           ^^^^^^^^^^^^^^^^^^^^^ try_to_number gives NULL instead

SELECT to_number('1', '9,,9')
----
sql:1:8: error: [INVALID_FORMAT.CONT_THOUSANDS_SEPS] the number format '9,,9' has a separator that is not between digits (SQLSTATE 42601)
    SELECT to_number('1', '9,,9')
           ^^^^^^^^^^^^^^^^^^^^^^

SELECT to_number('1', '9$')
----
sql:1:8: error: [INVALID_FORMAT.CUR_MUST_BEFORE_DIGIT] the number format '9$' has $ after a digit (SQLSTATE 42601)
    SELECT to_number('1', '9$')
           ^^^^^^^^^^^^^^^^^^^^

SELECT n, '[' || to_char(n, 'S9,999.99') || ']' AS signed, '[' || to_char(n, '$000.0PR') || ']' AS bracketed,
  '[' || to_char(n, '99MI') || ']' AS trailing
FROM VALUES (0), (-7), (0.5), (1234.56), (-12345) t(n)
----
n:decimal(12,2) | signed:string | bracketed:string | trailing:string
-12345.00 | [-# ###.##] | [<$###.#>] | [##-]
-7.00 | [    -7.00] | [<$007.0>] | [ 7-]
0.00 | [     +.00] | [$000.0  ] | [   ]
0.50 | [     +.50] | [$000.5  ] | [## ]
1234.56 | [+1,234.56] | [$###.#  ] | [## ]

SELECT to_char(DATE'2020-02-29', 'd MMM') AS a, to_char(X'4869', 'hex') AS b, to_varchar(X'4869', 'utf-8') AS c,
  to_char(X'4869', 'base64') AS d, to_char(1.5D, '9.9') AS e
----
a:string | b:string | c:string | d:string | e:string
29 Feb | 4869 | Hi | SGk= | 1.5

SELECT to_char(X'00', 'octal')
----
sql:1:8: error: [INVALID_PARAMETER_VALUE.BINARY_FORMAT] the format of a binary in to_char must be 'base64', 'hex' or 'utf-8' (SQLSTATE 22023)
    SELECT to_char(X'00', 'octal')
           ^^^^^^^^^^^^^^^^^^^^^^^

SELECT x, format_number(x, 1) AS places, format_number(x, '$#,##0.00;(#)') AS money,
  format_number(x, '0.0#E00') AS scientific, format_number(x, '#%') AS percent
FROM VALUES (0.15D), (0.25D), (-1234567.891D), (-0.001D), (double('NaN')) t(x)
----
x:double | places:string | money:string | scientific:string | percent:string
-0.001 | -0.0 | (0.00) | -1.0E-03 | -0%
-1234567.891 | -1,234,567.9 | (1,234,567.89) | -1.23E06 | -123456789%
0.15 | 0.1 | $0.15 | 1.5E-01 | 15%
0.25 | 0.2 | $0.25 | 2.5E-01 | 25%
NaN | NaN | NaN | NaN | NaN

SELECT format_number(2.5, 0) AS even, format_number(-9223372036854775808L, 1) AS long, format_number(1, -1) AS negative,
  format_number(1.1F, 9) AS float
----
even:string | long:string | negative:string | float:string
2 | -9,223,372,036,854,775,808.0 | NULL | 1.100000024

SELECT format_string('%5d|%-5d|%05d|%,d|%(d|%+d|%x|%#o|%c', 1, 2, -3, 1234567L, -4, 5, -1Y, 8, 233) AS integers
----
integers:string
    1|2    |-0003|1,234,567|(4)|+5|ff|010|é

 SELECT format_string('%.2f|%10.3e|%g|%,.0f|%08.1f|%s|%f', 1.005D, 12345.678D, 0.00001D, 1234.5D, -2.25F, 1e10D, double('-inf')) AS floats
----
floats:string
1.01| 1.235e+04|1.00000e-05|1,235|-00002.3|1.0E10|-Infinity

SELECT printf('%2$s %1$S %<.1s %3$b %3$s %4$s %%%n', 'éa', 1.50, NULL, true) AS others
----
others:string
1.50 ÉA é false null true %\n

SELECT format_string('%0$s', 1)
----
sql:1:8: error: [INVALID_PARAMETER_VALUE.ZERO_INDEX] format_string counts its arguments from %1$ (SQLSTATE 22023)
    SELECT format_string('%0$s', 1)
           ^^^^^^^^^^^^^^^^^^^^^^^^
