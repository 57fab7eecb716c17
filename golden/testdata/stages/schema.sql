CREATE TABLE sales (id BIGINT NOT NULL, shop INT NOT NULL, qty INT NOT NULL, price DECIMAL(12,2), day DATE, tags ARRAY<STRING>);
CREATE TABLE shops (id INT NOT NULL, city STRING);
INSERT INTO sales SELECT id, id % 20, id % 17, id / 4, date_from_unix_date(id % 400), array('a') FROM range(5000);
INSERT INTO shops SELECT id, concat('city ', id % 5) FROM range(20);
