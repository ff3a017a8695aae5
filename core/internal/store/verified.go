package store

import "kazma/core/changeset"

// Verified holds the hashes of contents that were read intact from the store. It knows a content by
// its memory, so any copy or edit of one is unknown to it.
type Verified map[memory]changeset.Hash

// memory identifies the bytes of a slice that is not empty.
type memory struct {
	first *byte
	size  int
}

func newVerified(contents map[changeset.Hash][]byte) Verified {
	verified := make(Verified, len(contents))
	for hash, data := range contents {
		if len(data) > 0 {
			verified[memory{&data[0], len(data)}] = hash
		}
	}
	return verified
}

func (v Verified) hashOf(data []byte) (hash changeset.Hash, known bool) {
	if len(data) > 0 {
		hash, known = v[memory{&data[0], len(data)}]
	}
	return hash, known
}

// Reuse lets SetChanges refer to contents without storing or reading them again. They must have just been
// read from a card that this transaction finds open and unrevised, since only that keeps them from being pruned.
func (t *Tx) Reuse(verified Verified) { t.verified = verified }
