package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// call records the paths among the words of one simple command.
func (s *pathScanner) call(words []string) {
	if len(words) == 0 {
		return
	}
	program := path.Base(words[0])
	args := words[1:]
	if strings.Contains(words[0], "/") {
		s.operand(words[0], false)
	}
	switch {
	case oneOf(program, "cd pushd popd"):
		s.changeDir(program, args)
		return
	case program == "eval":
		s.script(strings.Join(args, " "))
		return
	case oneOf(program, wrappers):
		// The wrapped command starts after the wrapper's options, numbers and assignments.
		if i := slices.IndexFunc(args, func(w string) bool {
			return strings.IndexAny(w, "-0123456789{") != 0 && !strings.Contains(w, "=")
		}); i >= 0 {
			s.arguments(program, args[:i])
			s.call(args[i:])
			return
		}
	case oneOf(program, shells):
		if i := slices.IndexFunc(args, func(w string) bool { return hasShortOption(w, "c") }); i >= 0 && i+1 < len(args) {
			sub := *s
			sub.script(args[i+1])
			args = args[i+2:]
		}
	}
	s.arguments(program, args)
}

func hasShortOption(word, letter string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, letter)
}

func (s *pathScanner) arguments(program string, args []string) {
	writesAll := oneOf(program, "rm rmdir mkdir touch tee mv truncate shred unlink chmod chown chgrp") ||
		program == "sed" && slices.ContainsFunc(args, func(w string) bool {
			return hasShortOption(w, "i") || strings.HasPrefix(w, "--in-place")
		})
	copies := oneOf(program, "cp ln install rsync")
	writesLast := copies && !slices.ContainsFunc(args, func(w string) bool {
		return w == "-t" || strings.HasPrefix(w, "--target-directory")
	})
	searches := oneOf(program, "grep egrep fgrep rg")
	option := ""
	optionsEnded := false
	for i, word := range args {
		switch {
		case optionsEnded:
		case word == "--":
			option = ""
			optionsEnded = true
			continue
		case strings.Contains(word, "=") && (word[0] == '-' || program == "dd"):
			option, word, _ = strings.Cut(word, "=")
		case len(word) > 2 && word[0] == '-' && strings.IndexAny(word[2:], "/.") == 0:
			option = word[:2]
			word = word[2:]
		case strings.HasPrefix(word, "-"):
			option = word
			continue
		}
		// A lone "/" is often a delimiter, and "//" is often a search pattern. Neither is then a path.
		isText := strings.Trim(word, "/") == "" && (program == "tr" || searches && len(word) > 1 ||
			oneOf(program+option, "cut-d cut--delimiter awk-F sort-t paste-d column-s"))
		output := option == "-o" && !searches || oneOf(option, "of --output") || copies && oneOf(option, "-t --target-directory")
		if !isText {
			s.operand(word, writesAll || output || writesLast && i == len(args)-1)
		}
		option = ""
	}
}

func (s *pathScanner) changeDir(program string, args []string) {
	args = slices.DeleteFunc(slices.Clone(args), func(w string) bool { return len(w) > 1 && w[0] == '-' })
	target := s.home
	switch {
	case program == "popd" && len(s.pushed) > 0:
		target = s.pushed[len(s.pushed)-1]
		s.pushed = s.pushed[:len(s.pushed)-1]
	case program != "cd" && len(args) == 0:
		target = ""
	case len(args) == 0:
	case args[0] == "-":
		target = s.previous
	case filepath.IsAbs(args[0]) || args[0] == unknown || s.dir == "":
		target = s.absolute(args[0])
	default:
		target = filepath.Join(s.dir, args[0]) // unlike other programs, cd applies ".." before it follows links
	}
	if program == "pushd" {
		s.pushed = append(slices.Clip(s.pushed), s.dir)
	}
	s.operand(target, false)
	s.previous = s.dir
	s.dir = target
}
