package changeset

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
)

// ErrDamaged reports stored content that is missing or no longer matches its hash.
var ErrDamaged = errors.New("the stored copy is damaged, so it is not used; recover this file from git or a backup")

// Hash is the SHA-256 of some content, and its name in the
type Hash = [sha256.Size]byte

// File is the state of a path: a regular file, a link whose Data is its
// target, or a folder. A nil *File is a path that does not exist.
type File struct {
	Mode fs.FileMode
	Data []byte
	// Blob, if set, stands for the content of a regular file in place of Data.
	Blob *Blob
}

// Blob is content that is not held in memory.
type Blob struct {
	Hash Hash
	Size int64
	// Open reads the content. It is nil if only the hash and the size are known.
	Open func() (io.ReadCloser, error)
}

// Size returns the length of the content, which is 0 where nothing exists.
func (f *File) Size() int64 {
	switch {
	case f == nil:
		return 0
	case f.Blob != nil:
		return f.Blob.Size
	}
	return int64(len(f.Data))
}

// Hash returns the hash of the content.
func (f *File) Hash() Hash {
	if f.Blob != nil {
		return f.Blob.Hash
	}
	return sha256.Sum256(f.Data)
}

// IsBlob reports whether the file exists and its content is not in memory.
func (f *File) IsBlob() bool { return f != nil && f.Blob != nil }

// WriteTo writes the content to w.
func (f *File) WriteTo(w io.Writer) (int64, error) {
	if f.Blob == nil {
		n, err := w.Write(f.Data)
		return int64(n), err
	}
	if f.Blob.Open == nil {
		return 0, ErrDamaged
	}
	content, err := f.Blob.Open()
	if err != nil {
		return 0, err
	}
	defer content.Close()
	return io.Copy(w, content)
}

// InMemory returns the same state with its content in Data.
func (f *File) InMemory() (*File, error) {
	if !f.IsBlob() {
		return f, nil
	}
	data := bytes.NewBuffer(make([]byte, 0, f.Blob.Size+bytes.MinRead))
	_, err := f.WriteTo(data)
	return &File{Mode: f.Mode, Data: data.Bytes()}, err
}

// Verified returns a reader that ends with ErrDamaged, in place of io.EOF, if
// what it read does not have the given hash.
func Verified(content io.ReadCloser, want Hash) io.ReadCloser {
	return &verifier{ReadCloser: content, sum: sha256.New(), want: want}
}

type verifier struct {
	io.ReadCloser
	sum  hash.Hash
	want Hash
}

func (v *verifier) Read(p []byte) (int, error) {
	n, err := v.ReadCloser.Read(p)
	v.sum.Write(p[:n])
	if err == io.EOF && Hash(v.sum.Sum(nil)) != v.want {
		return n, ErrDamaged
	}
	return n, err
}

// IsFolder reports whether a state is a folder.
func (f *File) IsFolder() bool { return f != nil && f.Mode.IsDir() }

// IsRegular reports whether a state is a regular file.
func (f *File) IsRegular() bool { return f != nil && f.Mode.IsRegular() }

// IsLink reports whether a state is a symbolic link.
func (f *File) IsLink() bool { return f != nil && f.Mode&fs.ModeSymlink != 0 }

// ModeSubmodule is the mode of a commit of another repository. Its Data is a line that names the commit.
const ModeSubmodule = fs.ModeIrregular

// IsSubmodule reports whether a state is a commit of another repository.
func (f *File) IsSubmodule() bool { return f != nil && f.Mode == ModeSubmodule }

// Version returns a hash of a state's content and kind, and of whether it can be run.
func (f *File) Version() string {
	if f == nil {
		return "none"
	}
	hash := f.Hash()
	return fmt.Sprintf("%x %o", hash[:16], f.Mode&(fs.ModeType|0o100))
}

// Content returns the data of a state, or nil where nothing exists or it is a blob.
func (f *File) Content() []byte {
	if f == nil {
		return nil
	}
	return f.Data
}

// Noun names the kind of a file in a word or two, such as "symbolic link".
func (f *File) Noun() string {
	switch {
	case f.Mode.IsDir():
		return "folder"
	case f.Mode&fs.ModeSymlink != 0:
		return "symbolic link"
	case f.IsSubmodule():
		return "submodule"
	case f.Mode&0o100 != 0:
		return "executable file"
	case f.Size() == 0:
		return "empty file"
	}
	return "file"
}
