package folder

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// setACL lets in one more user, and keeps out the file's group.
func setACL(t *testing.T, path, attribute string, user uint32) {
	t.Helper()
	const owner, namedUser, group, mask, others, nobody = 1, 2, 4, 16, 32, 1<<32 - 1
	acl := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range [][3]uint32{{owner, 7, nobody}, {namedUser, 7, user}, {group, 0, nobody}, {mask, 7, nobody}, {others, 0, nobody}} {
		acl = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(acl, entry[0]|entry[1]<<16), entry[2])
	}
	if err := unix.Setxattr(path, attribute, acl, 0); errors.Is(err, unix.ENOTSUP) {
		t.Skip("the file system has no access control lists")
	} else if err != nil {
		t.Fatal(err)
	}
}

func accessOf(t *testing.T, path string) string {
	t.Helper()
	info, err := os.Stat(path)
	attributes, attributesErr := attributesOf(path)
	if err := errors.Join(err, attributesErr); err != nil {
		t.Fatal(err)
	}
	owner := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(info.Mode(), owner.Uid, owner.Gid, attributes)
}

func commit(t *testing.T, path string, swaps bool, add, remove []string) {
	t.Helper()
	c, err := Begin(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if !swaps {
		c.exchange = func(_, _ string) error { return errors.ErrUnsupported }
	}
	for _, name := range add {
		f, err := c.Create(name)
		if err := errors.Join(err, f.Close()); err != nil {
			t.Fatal(err)
		}
	}
	if err := c.Commit(remove); err != nil {
		t.Fatal(err)
	}
}

func TestAnOverwriteKeepsWhoMayUseTheTable(t *testing.T) {
	for _, swaps := range []bool{true, false} {
		for name, restrict := range map[string]func(path string){
			"modes": func(path string) {
				_ = os.Chmod(path, map[bool]fs.FileMode{true: 0o600, false: 0o700}[filepath.Base(path) == "old"])
			},
			"lists": func(path string) { setACL(t, path, accessACL, 1234) },
			"owner": func(path string) { _ = os.Chown(path, 1234, 5678) }, // only root may
		} {
			dir := sample(t, "")
			setACL(t, dir, defaultACL, 999) // which the table must not inherit through the stage
			var before []string
			for _, path := range []string{"/t", "/t/p", "/t/p/old"} {
				restrict(dir + path)
				before = append(before, accessOf(t, dir+path))
			}
			commit(t, dir+"/t", swaps, []string{"p/new", "q/new"}, []string{"p/old"})
			for i, path := range []string{"/t", "/t/p", "/t/p/new"} {
				if after := accessOf(t, dir+path); after != before[i] {
					t.Errorf("%s, exchanging %t: %s had %s, and has %s", name, swaps, path, before[i], after)
				}
			}
		}
	}
}

func TestNewFilesInheritTheTablesDefaultList(t *testing.T) {
	for _, add := range [][]string{{"new"}, {"q/new"}, {"q/new", "r/new"}} {
		dir := sample(t, "")
		setACL(t, dir+"/t", defaultACL, 1234)
		commit(t, dir+"/t", true, add, nil)
		attributes, err := attributesOf(filepath.Join(dir, "t", add[0]))
		if err != nil || !bytes.Contains(attributes[accessACL], binary.LittleEndian.AppendUint32(nil, 1234)) {
			t.Errorf("%s has %v, error %v", add[0], attributes, err)
		}
	}
}

func TestAReplacedFileKeepsItsList(t *testing.T) {
	for name, replace := range map[string]func(path string) error{
		"a table of one file": func(path string) error {
			commit(t, path, true, []string{"new"}, nil)
			return nil
		},
		"a definition": func(path string) error { return WriteFile(path, nil, 0o666) },
		"a result": func(path string) error {
			draft, err := NewDraft(path)
			if err != nil {
				return err
			}
			defer draft.Discard()
			return draft.Commit()
		},
	} {
		path := sample(t, "") + "/outside"
		setACL(t, path, accessACL, 1234)
		before := accessOf(t, path)
		if err := replace(path); err != nil || accessOf(t, path) != before {
			t.Errorf("%s had %s, and has %s; error %v", name, before, accessOf(t, path), err)
		}
	}
}

func TestAGroupThatCannotBeKeptCostsNamedUsersNothing(t *testing.T) {
	path := sample(t, "") + "/outside"
	setACL(t, path, accessACL, 1234)
	before := accessOf(t, path)
	if err := setMode(path, 0o770, false); err != nil || accessOf(t, path) != before {
		t.Errorf("the file had %s, and has %s; error %v", before, accessOf(t, path), err)
	}
}

func TestPrivatePartitionsStayPrivate(t *testing.T) {
	for _, swaps := range []bool{true, false} {
		table := sample(t, "") + "/t"
		if err := errors.Join(os.Remove(table+"/kept"), os.Chmod(table+"/p", 0o700)); err != nil {
			t.Fatal(err)
		}
		commit(t, table, swaps, nil, []string{"p/old"})
		commit(t, table, swaps, []string{"p/new", "q/new"}, nil)
		for _, name := range []string{"/p", "/q/new"} {
			if info, err := os.Stat(table + name); err != nil || info.Mode()&0o077 != 0 {
				t.Errorf("exchanging %t: %s has %s", swaps, name, accessOf(t, table+name))
			}
		}
	}
}
