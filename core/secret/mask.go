package secret

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// servePrefix starts each token of `kazma serve`, so that every process can recognise one although none is stored.
const servePrefix = "kazma_serve_"

// NewServeToken returns a random token that is masked wherever it turns up.
func NewServeToken() string { return servePrefix + rand.Text() }

var (
	serveToken  = regexp.MustCompile(servePrefix + `[A-Z2-7]{8,}`)
	anyMask     = regexp.MustCompile(`\[masked:[\w.]+\]`)
	notInALabel = regexp.MustCompile(`[^\w.]+`)
)

// masks replaces known values with masks such as [masked:API_TOKEN], and back. It is immutable.
type masks struct {
	// masks maps each value to its mask, and values maps each mask to its value.
	masks, values map[string]string
	replacer      *strings.Replacer
}

// with returns masks that know more values. Those known already keep their masks.
func (m masks) with(more []value) masks {
	if !slices.ContainsFunc(more, func(v value) bool { return m.masks[v.text] == "" }) {
		return m
	}
	next := masks{masks: map[string]string{}, values: map[string]string{}}
	maps.Copy(next.masks, m.masks)
	maps.Copy(next.values, m.values)
	taken := map[string]int{}
	for _, v := range more {
		if next.masks[v.text] != "" {
			continue
		}
		label := notInALabel.ReplaceAllString(v.name, "_")
		mask := "[masked:" + label + "]"
		for next.values[mask] != "" {
			taken[label]++
			mask = fmt.Sprintf("[masked:%s.%d]", label, taken[label]+1)
		}
		next.masks[v.text] = mask
		next.values[mask] = v.text
	}
	// Longest first, since one value may begin with another.
	var pairs []string
	for _, text := range slices.SortedFunc(maps.Keys(next.masks), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, text, next.masks[text])
	}
	next.replacer = strings.NewReplacer(pairs...)
	return next
}

// Mask returns text with a mask in place of each known value.
func (s Secrets) Mask(text string) string { return s.masks().mask(text) }

func (m masks) mask(text string) string {
	if strings.Contains(text, servePrefix) {
		text = serveToken.ReplaceAllString(text, "[masked:serve_token]")
	}
	if m.replacer == nil {
		return text
	}
	return m.replacer.Replace(text)
}

// Unmask replaces each known mask in text with quote(value). It adds the masks that it replaced to
// used, with their values.
func (s Secrets) Unmask(text string, quote func(string) string, used map[string]string) string {
	m := s.masks()
	return anyMask.ReplaceAllStringFunc(text, func(mask string) string {
		value, known := m.values[mask]
		if !known {
			return mask
		}
		used[mask] = value
		return quote(value)
	})
}

// NewMask returns a mask that occurs more often in after than in before, or "".
func NewMask(before, after []byte) string {
	counts := map[string]int{}
	found := anyMask.FindAll(after, -1)
	if len(found) == 0 {
		return ""
	}
	for _, mask := range anyMask.FindAll(before, -1) {
		counts[string(mask)]++
	}
	for _, mask := range found {
		counts[string(mask)]--
		if counts[string(mask)] < 0 {
			return string(mask)
		}
	}
	return ""
}
