SELECT repeat('abc', 1000000000)
----
sql:1:8: error: [COLLECTION_SIZE_LIMIT_EXCEEDED] a value would take more than 2 GiB (SQLSTATE 54000)
    SELECT repeat('abc', 1000000000)
           ^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT lpad('a', 2000000000, 'é')
----
sql:1:8: error: [COLLECTION_SIZE_LIMIT_EXCEEDED] a value would take more than 2 GiB (SQLSTATE 54000)
    SELECT lpad('a', 2000000000, 'é')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT 'a' RLIKE '\\X'
----
sql:1:8: error: [UNSUPPORTED_FEATURE.REGEX] cannot use the regular expression '\X': the grapheme cluster \X is not supported (SQLSTATE 0A000)
    SELECT 'a' RLIKE '\\X'
           ^^^^^^^^^^^^^^^

SELECT format_string('%d', 'a')
----
sql:1:8: error: [INVALID_PARAMETER_VALUE.PATTERN] in the format of format_string, %d cannot spell this STRING (SQLSTATE 22023)
    SELECT format_string('%d', 'a')
           ^^^^^^^^^^^^^^^^^^^^^^^^ %d takes an integer, and %f a FLOAT or DOUBLE
