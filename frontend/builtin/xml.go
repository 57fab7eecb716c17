package builtin

import (
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/xml"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// XML.
func init() {
	define("from_xml(xml any, schema any, options? any)",
		"Reads the outermost element of xml as a struct or a variant. What is malformed is NULL, unless the option mode is FAILFAST.", fromXML)
	define("to_xml(value any, options? any)", "Returns a struct or a variant as XML.", toXML)
	define("schema_of_xml(xml any, options? any)", "Returns the type of a constant XML text, in DDL.", func(c *call) ir.Expr {
		schema := schemaOfText(c)
		c.checkRecovery(must(xml.NewDecoder(readOptions(c.formatOptions(1)))).Recovery, types.Struct())
		return schema
	})

	const parameters = "(xml any, path any)"
	define("xpath"+parameters, "Returns the text of each node that a constant XPath finds. An element gives NULL: ask for its text().", queryXML)
	define("xpath_string"+parameters, "Returns the value of a constant XPath as a string: of nodes, the text in the first.", queryXML)
	define("xpath_boolean"+parameters, "Returns whether a constant XPath is true, or finds a node.", queryXML)
	define("xpath_double|xpath_number"+parameters, "Returns the value of a constant XPath as a DOUBLE, or NaN if it is no number.", queryXML)
	define("xpath_float"+parameters, "Returns the value of a constant XPath as a FLOAT, or NaN if it is no number.", queryXML)
	define("xpath_long"+parameters, "Returns the value of a constant XPath as a BIGINT, or 0 if it is no number.", queryXML)
	define("xpath_int"+parameters, "Returns the value of a constant XPath as an INT, or 0 if it is no number.", queryXML)
	define("xpath_short"+parameters, "Returns the value of a constant XPath as a SMALLINT, or 0 if it is no number.", queryXML)
}

func fromXML(c *call) ir.Expr {
	t, options := c.schemaArgument(1), c.formatOptions(2)
	text := c.exactly(0, types.String)
	if t.Kind != types.StructKind && t.Kind != types.VariantKind {
		c.fail("DATATYPE_MISMATCH.INVALID_XML_SCHEMA", "the schema of from_xml must be a struct or VARIANT, not %s", t.SQL())
	}
	check(xml.CheckReadable(t))
	c.checkRecovery(must(xml.NewDecoder(readOptions(options))).Recovery, t)
	return c.callAs(t, "$from_xml", text, options)
}

func toXML(c *call) ir.Expr {
	options := c.formatOptions(1)
	must(xml.NewEncoder(readOptions(options)))
	if c.typeOf(0).Kind == types.NullKind {
		return ir.Null(types.String)
	}
	if part := xml.Unwritable(c.ofKind(0, types.StructKind, types.VariantKind)); part != nil {
		c.fail("DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE", "to_xml cannot write %s", part.SQL())
	}
	return c.call("$to_xml", c.Args[0], options)
}

func queryXML(c *call) ir.Expr {
	text, path := c.exactly(0, types.String), c.exactly(1, types.String)
	if !ir.AwaitsParams(path) {
		path = c.cast(c.constant(1), types.String)
	}
	return c.call("$"+c.Name, text, path)
}
