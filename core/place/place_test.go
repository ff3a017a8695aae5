package place

import (
	"fmt"
	"strings"
	"testing"
)

func TestFindsThePlacesInALine(t *testing.T) {
	for line, want := range map[string]string{
		"src/app.go:12:5: undefined: x":                               "src/app.go:12:5",
		"    parse_test.go:40: got 1, want 2":                         "parse_test.go:40:0",
		"\t/home/me/my app/main.go:9 +0x1d":                           "/home/me/my app/main.go:9:0",
		`  File "/srv/my app/café.py", line 7, in run`:                "/srv/my app/café.py:7:0",
		"tests/test_a.py:31: AssertionError":                          "tests/test_a.py:31:0",
		"> /srv/app/main.py(12)run()":                                 "/srv/app/main.py:12:0",
		"  --> src/lib.rs:3:17":                                       "src/lib.rs:3:17",
		"thread 'main' panicked at src/main.rs:2:5:":                  "src/main.rs:2:5",
		"             at ./src/main.rs:4:9":                           "./src/main.rs:4:9",
		"    at Object.<anonymous> (/my app/a.test.js:8:11)":          "/my app/a.test.js:8:11",
		"    at async file:///my%20app/a.mjs:1:7":                     "/my app/a.mjs:1:7",
		"    at run (file:///C:/app/a.mjs:1:7)":                       "C:/app/a.mjs:1:7",
		"    at run (src/a.js:3:1)":                                   "src/a.js:3:1",
		"\tat com.example.App$Inner.run(App.java:12)":                 "com/example/App.java:12:0",
		"\tat app//com.example.App.<init>(App.java:3)":                "com/example/App.java:3:0",
		"\tat Main.main(Main.java:5)":                                 "Main.java:5:0",
		"[ERROR] /srv/src/App.java:[12,5] cannot find symbol":         "/srv/src/App.java:12:5",
		"src/app.ts(12,5): error TS2322":                              "src/app.ts:12:5",
		"app/(shop)/[id]/page.tsx:4:2 - error":                        "app/(shop)/[id]/page.tsx:4:2",
		`C:\src\app.c:3:1: error`:                                     `C:\src\app.c:3:1`,
		"./run.sh: line 12: foo: command not found":                   "./run.sh:12:0",
		"make: *** [Makefile:8: test] Error 1":                        "Makefile:8:0",
		"See `a/b.go:3`, (c.go:4) and [d](d.go#L5), or `e.py` line 6": "a/b.go:3:0 c.go:4:0 d.go:5:0 e.py:6:0",

		"listening on http://localhost:8080 and 127.0.0.1:9090": "",
		"see https://example.com:8443/a":                        "",
		"2026-12-30T06:11:21 took 1.5:3, at 2026/12/30:06":      "",
		`  File "<stdin>", line 1`:                              "",
		"a.go:0 b.go:99999999999999999999":                      "",
	} {
		var got []string
		for _, p := range InLine(line) {
			got = append(got, fmt.Sprintf("%s:%d:%d", p.Path, p.Line, p.Column))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestOffsetsInATextCoverTheMentions(t *testing.T) {
	text := "é first\r\nsee a.go:3:4 here\r\nand b.py:7"
	var got []string
	for _, p := range InText(text) {
		got = append(got, text[p.Start:p.End])
	}
	if strings.Join(got, " ") != "a.go:3:4 b.py:7" {
		t.Errorf("got %q", got)
	}
}

func TestResolveFindsTheFileThatIsMeant(t *testing.T) {
	r := NewResolver("/ws", []string{"x_test.go", "a/x_test.go", "b/a/x_test.go", "src/main/java/com/App.java", "p/u.py", "q/u.py"})
	for _, c := range []struct{ written, hint, want string }{
		{"/ws/a/x_test.go", "b", "a/x_test.go"},
		{"/usr/lib/a/x_test.go", "", ""},
		{"./x_test.go", "", "x_test.go"},
		{"x_test.go", GoPackage("FAIL    example.com/m/b/a   0.01s"), "b/a/x_test.go"},
		{"x_test.go", GoPackage("FAIL\texample.com/m\t0.01s"), "x_test.go"},
		{"com/App.java", "", "src/main/java/com/App.java"},
		{`..\p\u.py`, "", "p/u.py"},
		{"u.py", "cd q && pytest", "q/u.py"},
		{"u.py", "pytest", ""},
	} {
		if got := r.Resolve(c.written, c.hint); got != c.want {
			t.Errorf("%q with %q: got %q, want %q", c.written, c.hint, got, c.want)
		}
	}
}
