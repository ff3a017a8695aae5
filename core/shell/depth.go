package shell

import (
	"errors"

	"mvdan.cc/sh/v3/syntax"
)

// ErrTooDeep refuses a command that nests deeper than Parse was told to allow.
var ErrTooDeep = errors.New("the command is nested too deeply")

// nestsDeeper reports whether substitutions, groups and compound commands lie
// more than limit deep. A chain of && or elif is one level.
func nestsDeeper(file *syntax.File, limit int) bool {
	depths := []int{0} // the depth of each node from the root to the current one
	tooDeep := false
	elseBranches := map[syntax.Node]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			depths = depths[:len(depths)-1]
			return true
		}
		depth := depths[len(depths)-1]
		switch n := node.(type) {
		case *syntax.IfClause:
			elseBranches[n.Else] = true
			if !elseBranches[n] {
				depth++
			}
		case *syntax.ParamExp:
			if !n.Short {
				depth++
			}
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.Subshell, *syntax.Block, *syntax.WhileClause, *syntax.ForClause,
			*syntax.CaseClause, *syntax.ArithmExp, *syntax.ParenArithm, *syntax.ParenTest:
			depth++
		}
		tooDeep = tooDeep || depth > limit
		if tooDeep {
			return false
		}
		depths = append(depths, depth)
		return true
	})
	return tooDeep
}
