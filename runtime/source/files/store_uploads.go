package files

import (
	"context"
	"io"

	"golang.org/x/sync/errgroup"
)

const (
	// uploadsAtOnce is how many files are closed, or published, at a time. Each takes a request or two however small it is.
	uploadsAtOnce = 16
	// smallUpload is the most that a file may hold in memory while the writer goes on to the next.
	smallUpload = 2 << 20
)

// closings are the small uploads of a change that are still on their way.
type closings struct {
	group   *errgroup.Group
	healthy context.Context // done once one has failed
}

// closingAside is an upload whose Close does not wait if it is small. Any error then comes from [storeChange.awaitUploads].
type closingAside struct {
	Upload
	group   *errgroup.Group
	written int
}

func (u *closingAside) Write(content []byte) (int, error) {
	u.written += len(content)
	return u.Upload.Write(content)
}

func (u *closingAside) Close() error {
	if u.written > smallUpload {
		return u.Upload.Close()
	}
	u.group.Go(u.Upload.Close)
	return nil
}

func (c *storeChange) Create(name string) (io.WriteCloser, error) {
	if c.closing.group == nil {
		c.closing.group, c.closing.healthy = errgroup.WithContext(c.ctx)
		c.closing.group.SetLimit(uploadsAtOnce)
	}
	if c.closing.healthy.Err() != nil {
		return nil, context.Cause(c.closing.healthy)
	}
	upload, err := c.store.Upload(c.ctx, join(c.dir, name))
	if err != nil {
		return nil, err
	}
	c.added = append(c.added, name)
	c.uploads = append(c.uploads, upload)
	return &closingAside{Upload: upload, group: c.closing.group}, nil
}

// awaitUploads is called once every file has been created and closed.
func (c *storeChange) awaitUploads() error {
	if c.closing.group == nil {
		return nil
	}
	return c.closing.group.Wait()
}

// publishSome publishes the first few uploads, and leaves the others, and those that fail, in c.uploads.
func (c *storeChange) publishSome() error {
	some := c.uploads[:min(len(c.uploads), uploadsAtOnce)]
	failures := make([]error, len(some))
	var group errgroup.Group
	for i, upload := range some {
		group.Go(func() error {
			failures[i] = upload.Publish()
			return failures[i]
		})
	}
	err := group.Wait()
	c.uploads = c.uploads[len(some):]
	for i, upload := range some {
		if failures[i] != nil {
			c.uploads = append(c.uploads, upload)
		}
	}
	return err
}
