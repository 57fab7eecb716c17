CREATE TABLE p (id INT, at STRUCT<lat: INT, lon: INT>, m MAP<STRUCT<a: INT, b: INT>, ARRAY<STRUCT<a: INT, b: BIGINT>>>);
INSERT INTO p BY NAME SELECT named_struct('LON', 7, 'lat', 45) at, 1 id;
INSERT INTO p BY NAME SELECT 2 id, map(named_struct('b', 2, 'a', 1), array(named_struct('b', 2, 'a', 1), NULL)) m;
INSERT INTO p BY NAME SELECT 3 id, CAST(NULL AS STRUCT<lon: INT, lat: INT>) at;
TABLE p ORDER BY id
----
id:int | at:struct<lat:int,lon:int> | m:map<struct<a:int,b:int>,array<struct<a:int,b:bigint>>>
1 | {"lat":45,"lon":7} | NULL
2 | NULL | {{"a":1,"b":2}:[{"a":1,"b":2},null]}
3 | NULL | NULL

INSERT INTO p BY NAME SELECT named_struct('longitude', 7, 'latitude', 45) at
----
sql:1:13: error: [INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_FIND_DATA] the query has no field for `at.lat` (SQLSTATE KD000)
    INSERT INTO p BY NAME SELECT named_struct('longitude', 7, 'latitude', 45)...
                ^

INSERT INTO p BY NAME SELECT named_struct('lat', 45, 'lon', 7, 'z', 0) at
----
sql:1:13: error: [INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS] `at` has no field named `z` (SQLSTATE KD000)
    INSERT INTO p BY NAME SELECT named_struct('lat', 45, 'lon', 7, 'z', 0) at
                ^

INSERT INTO p BY NAME SELECT named_struct('lon', 7, 'lat', 45, 'LAT', 0) at
----
sql:1:13: error: [INCOMPATIBLE_DATA_FOR_TABLE.AMBIGUOUS_COLUMN_NAME] the query has more than one field for `at.lat` (SQLSTATE KD000)
    INSERT INTO p BY NAME SELECT named_struct('lon', 7, 'lat', 45, 'LAT', 0) ...
                ^

-- After a list of columns, names count only within arrays and maps.
INSERT INTO p (at, id, m) VALUES (named_struct('x', 45, 'y', 7), 4, map(struct(1, 2), array(named_struct('b', 2, 'a', 1))));
SELECT at, m FROM p WHERE id = 4
----
at:struct<lat:int,lon:int> | m:map<struct<a:int,b:int>,array<struct<a:int,b:bigint>>>
{"lat":45,"lon":7} | {{"a":1,"b":2}:[{"a":1,"b":2}]}
