package changeset

import "sync/atomic"

// Budget is how many bytes of content may still be loaded into memory. It is safe for concurrent use.
type Budget struct{ left atomic.Int64 }

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget {
	b := &Budget{}
	b.left.Store(bytes)
	return b
}

// Take uses up so many bytes, and reports false if they are not left.
func (b *Budget) Take(bytes int64) bool {
	if b.left.Add(-bytes) >= 0 {
		return true
	}
	b.Release(bytes)
	return false
}

// Release gives back bytes that are no longer held.
func (b *Budget) Release(bytes int64) { b.left.Add(bytes) }

// Load returns a state with its content in memory, if it has at most most bytes, fits the budget and can
// be read. Otherwise it returns the state as it is.
func (b *Budget) Load(file *File, most int64) *File {
	if !file.IsBlob() || file.Blob.Open == nil || file.Size() > most || !b.Take(file.Size()) {
		return file
	}
	loaded, err := file.InMemory()
	if err != nil {
		return file
	}
	return loaded
}
