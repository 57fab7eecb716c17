// Package fuzz holds the fuzz targets for whatever reads a user's text, which they reach through SQL as a user does.
// The targets for binary formats stand beside their decoders.
package fuzz
