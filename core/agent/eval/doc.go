// Package eval runs Kazma's agent on small programming tasks, with the model that the user has
// configured. It holds only tests, and `task eval` runs them.
//
// Each file in testdata is a txtar archive. Its comment is the prompt, its files are the workspace, and
// the files under solution/ are one way to solve it. The start of its name chooses the language.
package eval
