-- DISTINCT over several strings.
SELECT kind, count(*) AS n, min(user_name) AS first_name, max(url) AS last_url FROM (SELECT DISTINCT kind, user_name, url FROM events) t GROUP BY kind ORDER BY kind
