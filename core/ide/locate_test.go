package ide_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"kazma/core/ide/idetest"
	"kazma/core/workspace"
)

func TestLocateTakesWhatPeoplePaste(t *testing.T) {
	b := idetest.New(t, "app/models/cart.rb", "", "app/views/cart.rb", "", "my docs/a b.txt", "", "src/com/shop/App.java", "", ".gitignore", "*.log\n")
	b.Write("run.log", "")
	abs := filepath.Join(b.W.Root(), "app", "models", "cart.rb")
	for typed, want := range map[string]string{
		"app/models/cart.rb:12":                      "app/models/cart.rb:12:0",
		"app/models/cart.rb:12:5":                    "app/models/cart.rb:12:5",
		"modcart:12:":                                "app/models/cart.rb:12:0",
		"cart views:3":                               "app/views/cart.rb:3:0",
		"cart model":                                 "app/models/cart.rb:0:0",
		abs:                                          "app/models/cart.rb:0:0",
		abs[:len(abs)-3]:                             "app/models/cart.rb:0:0",
		`  File "` + abs + `", line 7, in total`:     "app/models/cart.rb:7:0",
		"    at total (" + abs + ":7:3)":             "app/models/cart.rb:7:3",
		"./app/views/cart.rb:4:2: undefined: x":      "app/views/cart.rb:4:2",
		"\tat com.shop.App.run(App.java:31)":         "src/com/shop/App.java:31:0",
		"/home/runner/work/shop/app/views/cart.rb:9": "app/views/cart.rb:9:0",
		"b/app/views/cart.rb":                        "app/views/cart.rb:0:0",
		`app\views\cart.rb(3,4)`:                     "app/views/cart.rb:3:4",
		"app/views/cart.rb#L3-L9":                    "app/views/cart.rb:3:0",
		"app/views/cart.rb::test_total":              "app/views/cart.rb:0:0",
		`'my docs/a b.txt'`:                          "my docs/a b.txt:0:0",
		`my\ docs/a\ b.txt:2`:                        "my docs/a b.txt:2:0",
		"run.log":                                    "run.log:0:0",
	} {
		found, err := b.W.Search.Locate(b.Ctx, typed, 10)
		if err != nil || len(found.Files) != 1 || fmt.Sprintf("%s:%d:%d", found.Files[0].Path, found.Line, found.Column) != want {
			t.Errorf("%q gives %v (%v), want only %s", typed, found, err, want)
		}
	}
	if _, err := b.W.Search.Locate(b.Ctx, filepath.Join(t.TempDir(), "other.rb"), 10); !errors.Is(err, workspace.ErrDenied) {
		t.Errorf("a path outside the workspace gives %v", err)
	}
}
