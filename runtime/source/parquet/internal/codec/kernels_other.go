//go:build !amd64 || purego

package codec

var usable = []kernels{portable}
