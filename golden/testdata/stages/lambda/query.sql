SELECT filter(tags, tag -> length(tag) > qty) AS long_tags FROM sales
