package gitread

// The option tables. A name alone is a switch; NAME= needs a value, attached or
// as the next argument; NAME? takes an attached value or none. "-#" stands for
// a count such as -5. An option is listed only if no value makes it open a file,
// write one or start a program.
const (
	diffOptions = `-p -u --patch -s --no-patch -U? --unified? --raw --patch-with-raw --patch-with-stat
		--stat? --stat-width= --stat-name-width= --stat-graph-width= --stat-count= --numstat --shortstat
		--dirstat? --dirstat-by-file? --cumulative --summary --compact-summary -z --name-only --name-status
		--minimal --patience --histogram --anchored= --diff-algorithm= --indent-heuristic --no-indent-heuristic
		--color? --no-color --color-moved? --no-color-moved --color-moved-ws= --color-words?
		--word-diff? --word-diff-regex= --ws-error-highlight= --check --full-index --binary --abbrev? --no-abbrev
		-B? --break-rewrites? -M? --find-renames? -C? --find-copies? --find-copies-harder --no-renames
		-D --irreversible-delete --diff-filter= -S= -G= --pickaxe-all --pickaxe-regex -R --relative? --no-relative
		-a --text -b -w --ignore-space-change --ignore-all-space --ignore-space-at-eol --ignore-cr-at-eol
		--ignore-blank-lines -I= --ignore-matching-lines= --inter-hunk-context= -W --function-context
		--exit-code --quiet --no-ext-diff --no-textconv --submodule? --ignore-submodules?
		--src-prefix= --dst-prefix= --no-prefix --default-prefix --line-prefix= `

	filterOptions = `--since= --after= --until= --before= --author= --committer= --grep= --all-match --invert-grep
		-i --regexp-ignore-case -E --extended-regexp -F --fixed-strings -P --perl-regexp --basic-regexp
		--merges --no-merges --min-parents= --max-parents= --first-parent --max-count= --skip= -#
		--all --branches? --tags? --remotes? --glob= --exclude= --not `

	walkOptions = filterOptions + `-n= --reverse --topo-order --date-order --author-date-order --no-walk? --do-walk
		--left-right --left-only --right-only --cherry --cherry-pick --cherry-mark --boundary --merge
		--ancestry-path? --full-history --simplify-merges --simplify-by-decoration --dense --sparse --show-pulls
		--remove-empty --reflog -g --walk-reflogs --grep-reflog= `

	formatOptions = `--oneline --pretty? --format= --abbrev-commit --no-abbrev-commit --abbrev? --date= --relative-date
		--parents --children --graph --encoding= --expand-tabs? --no-expand-tabs --color? --no-color `

	logOptions = walkOptions + formatOptions + diffOptions + `--decorate? --no-decorate --decorate-refs=
		--decorate-refs-exclude= --source --mailmap --use-mailmap --no-mailmap --no-use-mailmap --notes --no-notes
		--no-show-signature --log-size --show-linear-break? --follow -L= -m -c --cc --dd -t -r --root
		--diff-merges= --no-diff-merges --combined-all-paths `

	refOptions = `-l --list --contains= --no-contains= --merged= --no-merged= --points-at= --sort= --format=
		-i --ignore-case --color? --no-color --column? --no-column --omit-empty `
)

// operands says what a verb's operands are.
type operands int

const (
	names          operands = iota // patterns or names of refs and remotes
	revisions                      // revisions only
	paths                          // pathspecs only
	revisionsPaths                 // revisions, then pathspecs
)

// verb is one read that git offers.
type verb struct {
	options  string
	operands operands
	// scoped verbs report on files, so a workspace below the top must limit them to itself.
	scoped bool
	// diffs verbs run external diff and textconv programs unless told not to.
	diffs bool
}

func lookupVerb(name string) (verb, bool) {
	switch name {
	case "status":
		return verb{operands: paths, scoped: true, options: `-s --short -b --branch --no-branch --porcelain? --long
			--show-stash -u? --untracked-files? --ignored? --ignore-submodules? -z --column? --no-column -v --verbose
			--ahead-behind --no-ahead-behind --renames --no-renames -M? --find-renames?`}, true
	case "diff":
		return verb{operands: revisionsPaths, scoped: true, diffs: true,
			options: diffOptions + `--cached --staged --merge-base --base --ours --theirs -0 -1 -2 -3 -c --cc`}, true
	case "log", "show":
		return verb{operands: revisionsPaths, scoped: true, diffs: true, options: logOptions}, true
	case "blame":
		return verb{operands: revisionsPaths, options: `-L= -b -l -t -s -e --show-email -f --show-name -n --show-number
			-c -w -p --porcelain --line-porcelain --incremental --root --show-stats --date= --abbrev? -M? -C? --minimal
			--first-parent --reverse --since= --ignore-rev= --encoding= --color-lines --color-by-age --no-progress --no-textconv`}, true
	case "ls-files":
		return verb{operands: paths, scoped: true, options: `-c --cached -d --deleted -m --modified -o --others -i --ignored
			-s --stage -u --unmerged -k --killed -z -t -v --directory --no-empty-directory --eol --deduplicate --sparse
			-x= --exclude= --exclude-standard --error-unmatch --full-name --abbrev? --format= --recurse-submodules`}, true
	case "rev-parse":
		return verb{operands: revisions, options: `--verify -q --quiet --short? --abbrev-ref? --symbolic --symbolic-full-name
			--all --branches? --tags? --remotes? --glob= --exclude= --not --revs-only --show-toplevel --show-prefix --show-cdup
			--git-dir --absolute-git-dir --git-common-dir --path-format= --is-inside-work-tree --is-inside-git-dir
			--is-bare-repository --is-shallow-repository --show-object-format? --show-ref-format --show-superproject-working-tree`}, true
	case "rev-list":
		return verb{operands: revisionsPaths, options: walkOptions + formatOptions +
			`--count --quiet --timestamp --header --commit-header --no-commit-header`}, true
	case "describe":
		return verb{operands: revisions, options: `--all --tags --contains --abbrev? --candidates= --exact-match --long
			--match= --exclude= --always --first-parent --dirty?`}, true
	case "shortlog":
		return verb{operands: revisionsPaths, scoped: true, options: filterOptions +
			`-n --numbered -s --summary -e --email -c --group= --format= --pretty? --date= -w?`}, true
	case "branch":
		return verb{options: refOptions + `-a --all -r --remotes -v --verbose --show-current --abbrev? --no-abbrev`}, true
	case "tag":
		return verb{options: refOptions + `-n?`}, true
	case "remote":
		return verb{options: `-v --verbose`}, true
	case "remote get-url":
		return verb{options: `--push --all`}, true
	case "remote show":
		return verb{options: `-n`}, true
	case "stash list":
		return verb{diffs: true, options: filterOptions + formatOptions + `-n= -z`}, true
	case "stash show":
		return verb{operands: revisions, diffs: true, options: diffOptions + `--include-untracked --only-untracked`}, true
	}
	return verb{}, false
}

// refuseVerb explains what to use for a verb that is not a read.
func refuseVerb(name string) error {
	tool := ""
	switch name {
	case "add", "stage", "reset", "restore":
		tool = "git_stage"
	case "commit":
		tool = "git_commit"
	case "branch", "checkout", "switch":
		tool = "git_branch"
	case "push":
		tool = "git_push"
	case "clean":
		tool = "git_clean"
	default:
		return refuseCommand("git %s is not an allowed read; run it as a command. The reads are status, diff, log, show, blame, "+
			"ls-files, rev-parse, rev-list, describe, shortlog, and the listing forms of branch, tag, remote and stash", name)
	}
	return refuseChange(tool, "this git %s changes the repository, so it is not a read; run it as a command", name)
}
