package ide

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/editorconfig/editorconfig-core-go/v2"

	"kazma/core/patch"
)

// EditorConfig returns the properties that the workspace's .editorconfig files give a file.
func (f Files) EditorConfig(ctx context.Context, name string) (map[string]string, error) {
	properties := map[string]string{}
	for dir := name; dir != "." && !filepath.IsAbs(dir) && dir != path.Dir(dir); {
		dir = path.Dir(dir)
		raw, err := f.Read(ctx, path.Join(dir, editorconfig.ConfigNameDefault))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		text, _ := patch.Decode(raw)
		file, _, err := editorconfig.ParseGraceful(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		for _, section := range file.Definitions {
			section.Selector = narrowRanges(section.Selector, name)
		}
		section, err := file.GetDefinitionForFilename(strings.TrimPrefix(name, dir+"/"))
		if err != nil {
			return nil, err
		}
		for key, value := range section.Raw {
			if _, nearer := properties[strings.ToLower(key)]; !nearer {
				properties[strings.ToLower(key)] = strings.ToLower(value)
			}
		}
		if file.Root {
			break
		}
	}
	return properties, nil
}

var (
	numberRange = regexp.MustCompile(`\{([+-]?\d+)\.\.([+-]?\d+)\}`)
	number      = regexp.MustCompile(`-?\d+`)
)

// narrowRanges replaces each range such as {1..1000000} with those of its numbers
// that occur in a file's name. The library would spell out every one.
func narrowRanges(selector, name string) string {
	const longestNumber = 19
	return numberRange.ReplaceAllStringFunc(selector, func(text string) string {
		bounds := numberRange.FindStringSubmatch(text)
		// A bound that does not fit is clamped.
		low, _ := strconv.ParseInt(bounds[1], 10, 64)
		high, _ := strconv.ParseInt(bounds[2], 10, 64)
		choices := []string{"\x00", "\x00"} // no name holds a NUL, and a list needs two items
		for _, digits := range number.FindAllString(name, -1) {
			for start := range digits {
				for end := start + 1; end <= min(len(digits), start+longestNumber); end++ {
					n, err := strconv.ParseInt(digits[start:end], 10, 64)
					if err == nil && low <= n && n <= high {
						choices = append(choices, strconv.FormatInt(n, 10))
					}
				}
			}
		}
		return "{" + strings.Join(choices, ",") + "}"
	})
}
