// Package child is for programs that a query starts, and that must end with it.
package child
