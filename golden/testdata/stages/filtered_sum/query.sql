SELECT sum(price * qty) AS revenue FROM sales WHERE qty > 10 AND day BETWEEN '1970-03-01' AND '1970-06-30'
