SELECT struct(id, id + 1, s.inner, 2 AS two) AS named FROM VALUES (1, named_struct('inner', 'x')) AS t(id, s)
----
named:struct<id:int,col2:int,inner:string,two:int>
{"id":1,"col2":2,"inner":"x","two":2}

SELECT named_struct('a', 1, 'b')
----
sql:1:8: error: [WRONG_NUM_ARGS.WITHOUT_SUGGESTION] named_struct takes an even number of arguments, not 3 (SQLSTATE 42605)
    SELECT named_struct('a', 1, 'b')
           ^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT named_struct(k, 1) FROM VALUES ('a') AS t(k)
----
sql:1:8: error: [DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING] argument 1 of named_struct is a field's name, so it must be a constant STRING (SQLSTATE 42K09)
    SELECT named_struct(k, 1) FROM VALUES ('a') AS t(k)
           ^^^^^^^^^^^^^^^^^^

SELECT s['B'] AS field, points.x AS xs, points[0].x AS head
FROM VALUES (named_struct('b', 2), array(named_struct('x', 1), NULL)) AS t(s, points)
----
field:int | xs:array<int> | head:int
2 | [1,null] | 1

SELECT named_struct('a', 1)['z']
----
sql:1:8: error: [FIELD_NOT_FOUND] no field named `z` in STRUCT<a: INT> (SQLSTATE 42704)
    SELECT named_struct('a', 1)['z']
           ^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT m['a'] AS a, element_at(m, 'z') AS z, size(m) AS size, map_keys(m) AS ks, map_values(m) AS vs,
  map_entries(m) AS es, map_contains_key(m, 'b') AS has_b
FROM VALUES (map('b', NULL, 'a', 1)), (map()), (NULL) AS t(m)
----
a:int | z:int | size:int | ks:array<string> | vs:array<int> | es:array<struct<key:string,value:int>> | has_b:boolean
1 | NULL | 2 | ["b","a"] | [null,1] | [{"key":"b","value":null},{"key":"a","value":1}] | true
NULL | NULL | 0 | [] | [] | [] | false
NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT map(double('-0.0'), 'zero', double('NaN'), 'nan')[k] AS found FROM VALUES (0d), (double('NaN')), (1d) AS t(k)
----
found:string
NULL
nan
zero

SELECT map(1, 'a', 1, 'b')
----
sql:1:8: error: [DUPLICATED_MAP_KEY] entries 1 and 2 of a map have the same key (SQLSTATE 23505)
    SELECT map(1, 'a', 1, 'b')
           ^^^^^^^^^^^^^^^^^^^

SELECT map(0d, 'a', double('-0.0'), 'b')
----
sql:1:8: error: [DUPLICATED_MAP_KEY] entries 1 and 2 of a map have the same key (SQLSTATE 23505)
    SELECT map(0d, 'a', double('-0.0'), 'b')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT map(k, 1) FROM VALUES (1), (NULL) AS t(k)
----
sql:1:8: error: [NULL_MAP_KEY] the key of entry 1 of a map is NULL (SQLSTATE 2200E)
    SELECT map(k, 1) FROM VALUES (1), (NULL) AS t(k)
           ^^^^^^^^^

SELECT map(map(1, 2), 3)
----
sql:1:8: error: [DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE] the key of a map cannot be or hold a map or a VARIANT, as MAP<INT, INT> does (SQLSTATE 42K09)
    SELECT map(map(1, 2), 3)
           ^^^^^^^^^^^^^^^^^

SELECT map_concat(map(1, 'a'), map(2L, NULL)) AS merged, map_from_arrays(array('x', 'y'), array(1, NULL)) AS paired,
  map_from_entries(array((1, 'a'), (2, 'b'))) AS listed, map_from_entries(array((1, 'a'), NULL)) AS unknown
----
merged:map<bigint,string> | paired:map<string,int> | listed:map<int,string> | unknown:map<int,string>
{1:"a",2:null} | {"x":1,"y":null} | {1:"a",2:"b"} | NULL

SELECT map_concat(map(1, 'a'), map(1, 'b'))
----
sql:1:8: error: [DUPLICATED_MAP_KEY] entries 1 and 2 of a map have the same key (SQLSTATE 23505)
    SELECT map_concat(map(1, 'a'), map(1, 'b'))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT str_to_map('a:1:2,b') AS usual, str_to_map('a=1; b=2', '; *', '=') AS custom, str_to_map('a:1', ',', NULL) AS unknown
----
usual:map<string,string> | custom:map<string,string> | unknown:map<string,string>
{"a":"1:2","b":null} | {"a":"1","b":"2"} | NULL
