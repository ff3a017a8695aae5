// Package share lets a process that watches a tree give its list of files to a command that has just
// started, which then need not run git or read the metadata of every file.
//
// That list is all that the channel carries. A server reads nothing from its clients, so it cannot be
// asked to do anything, and a client opens the files itself, with its own rights. The socket lies in
// Kazma's private folder, and each side talks only to a process of the same user.
//
// Only Linux has it, since only there does a watcher know that it has seen every change.
package share

// Place says where the processes of one tree meet.
type Place struct {
	// Folder holds the sockets.
	Folder string
	// Root is the tree, and Settings all else that decides which files are listed. Two processes
	// share a list only if they agree on both.
	Root     string
	Settings []string
}
