//go:build slow

package jdbc_test

import (
	"strings"
	"testing"
)

func TestCollatedComparisonsAreNotSent(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("collated", "(id int, s varchar(10))", "VALUES (1, 'a'), (2, 'A'), (3, 'b'), (4, 'B')")
		d.run("CREATE TABLE declared (id INT, s STRING COLLATE UTF8_LCASE) " + d.using("collated", ""))
		for query, want := range map[string]string{
			"SELECT id FROM collated WHERE s COLLATE UTF8_LCASE = 'A'": "1;2",
			"SELECT id FROM collated WHERE s COLLATE UNICODE < 'b'":    "1;2",
			"SELECT id FROM declared WHERE s IN ('b', 'c')":            "3;4",
			"SELECT id FROM declared WHERE s LIKE 'b%'":                "3;4",
		} {
			d.expect(query+" ORDER BY id", want)
			if sent := d.sent(query + " LIMIT 1"); strings.Contains(sent, "WHERE") || strings.Contains(sent, "LIMIT") {
				d.Errorf("%s was sent as%s", query, sent)
			}
		}
	})
}
