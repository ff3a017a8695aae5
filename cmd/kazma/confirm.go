package main

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"kazma/core/visible"
)

// confirm asks a question on the terminal, and reports whether the answer is yes.
func (a *app) confirm(ctx context.Context, question string) bool {
	fmt.Fprintf(a.stderr, "kazma: %s [y/N] ", visible.Text(question))
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n') // the end of the input means no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return false
	case word := <-answer:
		return word == "y" || word == "yes"
	}
}
