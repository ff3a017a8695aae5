package ide_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoTypeInCoreHasTooManyExportedMethods(t *testing.T) {
	const most = 30
	methods := map[string]int{}
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv != nil && f.Name.IsExported() {
				methods[file.Name.Name+"."+strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*")]++
			}
		}
		return nil
	})
	if err != nil || methods["ide.Cards"] == 0 {
		t.Fatalf("the source was not read: %v", err)
	}
	for name, count := range methods {
		if count > most {
			t.Errorf("%s has %d exported methods; group them by topic", name, count)
		}
	}
}
