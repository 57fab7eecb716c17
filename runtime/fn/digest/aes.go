package digest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// aesMode is a mode of operation, with the one padding that it takes and the size of its initialization vector.
type aesMode struct {
	name, padding string
	ivSize        int
}

var (
	ecb = aesMode{"ECB", "PKCS", 0}
	cbc = aesMode{"CBC", "PKCS", aes.BlockSize}
	gcm = aesMode{"GCM", "NONE", 12}
)

// aesKey is an expanded key. No error quotes a key, or the data.
type aesKey struct {
	block  cipher.Block
	sealer cipher.AEAD
}

var aesKeys = fn.Cache[*aesKey]{Prepare: func(key string) (*aesKey, error) {
	block, err := aes.NewCipher([]byte(key))
	if err != nil {
		return nil, sqlerr.New("INVALID_PARAMETER_VALUE.AES_KEY_LENGTH", "an AES key has 16, 24 or 32 bytes, not %d", len(key))
	}
	sealer, err := cipher.NewGCM(block)
	return &aesKey{block, sealer}, err
}}

var errUndecipherable = sqlerr.New("INVALID_PARAMETER_VALUE.AES_CRYPTO_ERROR",
	"cannot decrypt: the data is damaged, or the key, mode or AAD is not the one that encrypted it")

func prepareAES(cx *fn.Context, key, mode, padding, aad string) (*aesKey, aesMode, error) {
	expanded, err := aesKeys.Get(cx, key)
	if err != nil {
		return nil, aesMode{}, err
	}
	for _, m := range []aesMode{gcm, cbc, ecb} {
		if !strings.EqualFold(mode, m.name) || !strings.EqualFold(padding, "DEFAULT") && !strings.EqualFold(padding, m.padding) {
			continue
		}
		if aad != "" && m != gcm {
			return nil, m, sqlerr.New("UNSUPPORTED_FEATURE.AES_MODE_AAD", "AES-%s takes no additional authenticated data", m.name)
		}
		return expanded, m, nil
	}
	return nil, aesMode{}, sqlerr.New("UNSUPPORTED_FEATURE.AES_MODE",
		"AES-%.8s with the padding %.8s is not supported", mode, padding).Suggest("use GCM with NONE, or CBC or ECB with PKCS")
}

// AESEncrypt encrypts expr with a key of 16, 24 or 32 bytes. The mode is GCM, CBC or ECB. The result starts with iv, which
// is random if none is given. Only GCM takes aad, the additional authenticated data.
//
//sql:func aes_encrypt(expr binary, key binary, mode string = 'GCM', padding string = 'DEFAULT', iv binary = '', aad binary = '') binary +stable
func AESEncrypt(cx *fn.Context, expr, key, mode, padding, iv, aad string) (string, error) {
	expanded, m, err := prepareAES(cx, key, mode, padding, aad)
	switch {
	case err != nil:
		return "", err
	case iv != "" && m == ecb:
		return "", sqlerr.New("UNSUPPORTED_FEATURE.AES_MODE_IV", "AES-ECB takes no initialization vector")
	case iv != "" && len(iv) != m.ivSize:
		return "", sqlerr.New("INVALID_PARAMETER_VALUE.AES_IV_LENGTH",
			"the initialization vector of AES-%s has %d bytes, not %d", m.name, m.ivSize, len(iv))
	}
	buf := append(cx.Buffer(), iv...)
	if iv == "" {
		buf = append(buf, make([]byte, m.ivSize)...)
		_, _ = rand.Read(buf) // never fails
	}
	if m == gcm {
		return cx.Keep(expanded.sealer.Seal(buf, buf, value.Bytes(expr), value.Bytes(aad))), nil
	}
	pad := aes.BlockSize - len(expr)%aes.BlockSize
	buf = append(append(buf, expr...), bytes.Repeat([]byte{byte(pad)}, pad)...)
	if body := buf[m.ivSize:]; m == cbc {
		cipher.NewCBCEncrypter(expanded.block, buf[:m.ivSize]).CryptBlocks(body, body)
	} else {
		eachBlock(body, expanded.block.Encrypt)
	}
	return cx.Keep(buf), nil
}

// AESDecrypt decrypts what aes_encrypt made with the same key, mode, padding and aad.
//
//sql:func aes_decrypt(expr binary, key binary, mode string = 'GCM', padding string = 'DEFAULT', aad binary = '') binary
//sql:func try_aes_decrypt(expr binary, key binary, mode string = 'GCM', padding string = 'DEFAULT', aad binary = '') binary +try
func AESDecrypt(cx *fn.Context, expr, key, mode, padding, aad string) (string, error) {
	expanded, m, err := prepareAES(cx, key, mode, padding, aad)
	if err != nil {
		return "", err
	}
	if len(expr) < m.ivSize || m != gcm && len(expr)%aes.BlockSize != 0 {
		return "", errUndecipherable
	}
	iv, body := value.Bytes(expr[:m.ivSize]), append(cx.Buffer(), expr[m.ivSize:]...)
	switch m {
	case gcm:
		if body, err = expanded.sealer.Open(body[:0], iv, body, value.Bytes(aad)); err != nil {
			return "", errUndecipherable
		}
		return cx.Keep(body), nil
	case cbc:
		cipher.NewCBCDecrypter(expanded.block, iv).CryptBlocks(body, body)
	default:
		eachBlock(body, expanded.block.Decrypt)
	}
	return unpad(cx.Keep(body))
}

func eachBlock(data []byte, crypt func(dst, src []byte)) {
	for block := range slices.Chunk(data, aes.BlockSize) {
		crypt(block, block)
	}
}

// unpad removes PKCS #7 padding from whole blocks.
func unpad(padded string) (string, error) {
	if padded == "" {
		return "", nil
	}
	last := padded[len(padded)-1:]
	pad := int(last[0])
	if pad == 0 || pad > aes.BlockSize || strings.Count(padded[len(padded)-pad:], last) != pad {
		return "", errUndecipherable
	}
	return padded[:len(padded)-pad], nil
}
