//go:build ruleguard

// Package lintrules holds the project's own rules for golangci-lint. It is never compiled.
package lintrules

import "github.com/quasilyte/go-ruleguard/dsl"

// initialiser reports an assignment in the initialiser of an if or a switch.
// Calls there are reported by gocritic's initClause.
func initialiser(m dsl.Matcher) {
	m.Match(`$*_ = $*_`, `$_ += $_`, `$_ -= $_`, `$_ |= $_`).
		Where(m["$$"].Node.Parent().Is("IfStmt") || m["$$"].Node.Parent().Is("SwitchStmt")).
		Report("give this assignment a statement of its own")
}
