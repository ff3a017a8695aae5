package hook

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kazma/core/changeset"
	"kazma/core/patch"
)

// The lines repeat, so that a careless rewrite would match in the wrong place.
func TestARewrittenCallGivesTheDecidedText(t *testing.T) {
	random := rand.New(rand.NewPCG(20, 2))
	text := func() string {
		var lines strings.Builder
		for range 1 + random.IntN(12) {
			lines.WriteString([]string{"a\n", "a\n", "b\n", "aa\n", "*** End Patch\n"}[random.IntN(5)])
		}
		return lines.String()
	}
	for range 2000 {
		before, after := text(), text()
		if before == after {
			continue
		}
		old, new := replacement(before, after)
		if strings.Index(before, old) != strings.LastIndex(before, old) || strings.Replace(before, old, new, 1) != after {
			t.Fatalf("%q to %q: replaces %q with %q", before, after, old, new)
		}

		tool := patchTool{patch: "patch"}
		input, _ := json.Marshal(tool.rewrite(changeset.Set{{Path: "/f", Before: &changeset.File{Data: []byte(before)}, After: &changeset.File{Data: []byte(after)}}}))
		edits, err := tool.edits(gjson.ParseBytes(input))
		if err != nil || len(edits) != 1 {
			t.Fatalf("%s: %+v, %v", input, edits, err)
		}
		files, err := patch.Parse([]byte(edits[0].Patch), "f")
		if err != nil {
			t.Fatalf("%s: %v", input, err)
		}
		if result, err := files[0].Apply([]byte(before)); err != nil || string(result.Data) != after {
			t.Fatalf("%s gives %q, %v; want %q", input, result.Data, err, after)
		}
	}
}
