package xml

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func nested(depth int) string { return strings.Repeat("<a>", depth) + strings.Repeat("</a>", depth) }

func TestFaultsAreNamed(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret.txt")
	if err := os.WriteFile(secret, []byte("hidden"), 0o600); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		`<!DOCTYPE a [<!ENTITY e SYSTEM "file://` + secret + `">]><a>&e;</a>`: "entity &e;",
		`<!DOCTYPE a [<!ENTITY e "ha"><!ENTITY f "&e;&e;">]><a>&f;</a>`:       "entity &f;",
		`<!DOCTYPE a [<!ATTLIST a k CDATA "1">]><a/>`:                         "declares attributes",
		nested(maxDepth + 1):         "more than 1000 deep",
		"<a><b></b>":                 "<a> is not closed",
		"</a>":                       "closes no element",
		"<a/><b/>":                   "more than one",
		"<a/>x":                      "text outside",
		"<!-- only -->":              "no element",
		`<a k="1" k="2"/>`:           "attribute twice",
		` <?xml version="1.0"?><a/>`: "not at the very start",
	} {
		if err := new(Tree).ParseDocument(new(fn.Context), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
	if err := new(Tree).ParseDocument(new(fn.Context), nested(maxDepth)); err != nil {
		t.Errorf("at the greatest depth: %v", err)
	}
}

func TestSavedFormsGiveOneTree(t *testing.T) {
	const want = `<a k="1 2&#10;">é` + "\n" + `&lt;</a>`
	nodes := func(text string) string {
		var tree Tree
		if err := tree.ParseRecord(new(fn.Context), text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
		return fmt.Sprint(tree.Nodes)
	}
	for _, text := range []string{
		"\ufeff" + want,
		`<?xml version="1.1" encoding="ISO-8859-1"?>` + "\r\n" + want + "\r\n",
		`<!DOCTYPE a SYSTEM "absent.dtd">` + want,
		"<a\r\n k='1\r\n2&#xa;'>&#233;\r\n<!-- note --><![CDATA[<]]></a >",
	} {
		if got := nodes(text); got != nodes(want) {
			t.Errorf("%q: got %q, want %q", text, got, nodes(want))
		}
	}
}
