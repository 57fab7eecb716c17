package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/sys/unix"
)

// maxAttribute is the kernel's limit on an extended attribute, and on the list of their names.
const maxAttribute = 64 << 10

// isACL tells the extended attributes that hold access control lists, of POSIX and of NFS.
func isACL(attribute string) bool {
	return strings.HasPrefix(attribute, "system.") && strings.Contains(attribute, "acl")
}

func attributesOf(path string) (map[string][]byte, error) {
	size, err := unix.Listxattr(path, nil)
	if errors.Is(err, unix.ENOTSUP) || err == nil && size == 0 {
		return nil, nil
	}
	buffer := make([]byte, maxAttribute)
	if size, err = unix.Listxattr(path, buffer); err != nil {
		return nil, err
	}
	attributes := map[string][]byte{}
	for name := range strings.FieldsFuncSeq(string(buffer[:size]), func(r rune) bool { return r == 0 }) {
		if size, err = unix.Getxattr(path, name, buffer); err == nil {
			attributes[name] = bytes.Clone(buffer[:size])
		} else if isACL(name) {
			return nil, err
		}
	}
	return attributes, nil
}

func hasACL(path string) bool {
	attributes, _ := attributesOf(path) // whatever is wrong with the file shows when it is read
	for name := range attributes {
		if isACL(name) {
			return true
		}
	}
	return false
}

// copyAttributes fails if the access control lists cannot be made the same, and reports whether all else could.
func copyAttributes(to, from string) (exact bool, _ error) {
	want, err := attributesOf(from)
	if err != nil {
		return false, err
	}
	have, err := attributesOf(to)
	if err != nil {
		return false, err
	}
	for name := range have {
		if _, wanted := want[name]; !wanted && isACL(name) {
			if err := unix.Removexattr(to, name); err != nil {
				return false, errACL(from, err)
			}
		}
	}
	exact = true
	for name, value := range want {
		if old, has := have[name]; has && bytes.Equal(old, value) {
			continue
		}
		if err := unix.Setxattr(to, name, value, 0); err != nil && isACL(name) {
			return false, errACL(from, err)
		} else if err != nil {
			exact = false
		}
	}
	return exact, nil
}

func errACL(path string, cause error) error {
	return fmt.Errorf("the access control list of %s cannot be kept: %w", path, cause)
}

const (
	accessACL  = "system.posix_acl_access"
	defaultACL = "system.posix_acl_default"
)

// hasOwnACL reports whether a folder has an access control list other than one that it would inherit.
func hasOwnACL(dir, parent string) bool {
	own, _ := attributesOf(dir) // what cannot be read shows no restriction
	around, _ := attributesOf(parent)
	return !bytes.Equal(own[defaultACL], around[defaultACL]) || !bytes.Equal(own[accessACL], around[defaultACL])
}

// limitOwningGroup cuts the rights of a file's group down in its access control list, and reports whether it has one.
func limitOwningGroup(path string, rights fs.FileMode) (listed bool, _ error) {
	attributes, err := attributesOf(path)
	acl := attributes[accessACL]
	if acl == nil {
		return false, err
	}
	// After a version, each entry has a tag, rights and an id, in little-endian order.
	const header, entrySize, owningGroup = 4, 8, 0x04
	for at := header; at+entrySize <= len(acl); at += entrySize {
		if acl[at] == owningGroup {
			acl[at+2] &= byte(rights)
		}
	}
	return true, unix.Setxattr(path, accessACL, acl, 0)
}
