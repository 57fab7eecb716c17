SELECT concat(city, '"); panic("*/ \n//go:build x') AS `func`, id + 1 AS `b`, id * 2 AS `kernel`, -id AS `名 */`
FROM shops WHERE city <> '+build `x`' -- */ ` "
