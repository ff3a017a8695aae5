-- Rules used to keep no options, so one for a formatter may have been made from a command
-- that only checks. Such a rule now covers the check, and the form that writes asks again.
WITH checks (head, option) AS (VALUES
	('"black"', '--check'), ('"isort"', '--check'), ('"rustfmt"', '--check'),
	('"cargo","fmt"', '--check'), ('"deno","fmt"', '--check'), ('"ruff","format"', '--check'),
	('"golangci-lint","fmt"', '--diff'), ('"go","mod","tidy"', '-diff')
), launchers (words) AS (VALUES
	(''), ('"npx",'), ('"uv","run",'), ('"poetry","run",'), ('"python","-m",'), ('"python3","-m",')
)
UPDATE OR IGNORE rules SET words = json_insert(rules.words, '$[#]', checks.option)
FROM checks, launchers
WHERE rules.words = '[' || launchers.words || checks.head || ']';
