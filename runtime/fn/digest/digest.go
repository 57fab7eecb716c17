// Package digest is the cryptographic functions and checksums.
package digest

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash/crc32"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func inHex(cx *fn.Context, sum []byte) string { return text.LowerHex(cx, value.View(sum)) }

// MD5 returns the MD5 digest of expr in hexadecimal.
//
//sql:func md5(expr binary) string
func MD5(cx *fn.Context, expr string) string {
	sum := md5.Sum(value.Bytes(expr))
	return inHex(cx, sum[:])
}

// SHA1 returns the SHA-1 digest of expr in hexadecimal.
//
//sql:func sha1|sha(expr binary) string
func SHA1(cx *fn.Context, expr string) string {
	sum := sha1.Sum(value.Bytes(expr))
	return inHex(cx, sum[:])
}

// SHA2 returns the SHA-2 digest of expr in hexadecimal. It is NULL unless bitLength is 224, 256, 384, 512, or 0 for 256.
//
//sql:func sha2(expr binary, bitLength int) string
func SHA2(cx *fn.Context, expr string, bitLength int32) (string, bool) {
	switch data := value.Bytes(expr); bitLength {
	case 224:
		sum := sha256.Sum224(data)
		return inHex(cx, sum[:]), true
	case 0, 256:
		sum := sha256.Sum256(data)
		return inHex(cx, sum[:]), true
	case 384:
		sum := sha512.Sum384(data)
		return inHex(cx, sum[:]), true
	case 512:
		sum := sha512.Sum512(data)
		return inHex(cx, sum[:]), true
	}
	return "", false
}

// CRC32 returns the CRC-32 checksum of expr.
//
//sql:func crc32(expr binary) bigint
func CRC32(expr string) int64 { return int64(crc32.ChecksumIEEE(value.Bytes(expr))) }
