package theme

// fullPalette is the palette for terminals with 256 colours or more. Each colour has an
// explicit 256-colour equivalent, because automatic conversion turns faint tints grey.
func fullPalette(light, trueColor bool) Palette {
	pick := func(darkRGB, dark256, lightRGB, light256 Color) Color {
		rgb, index := darkRGB, dark256
		if light {
			rgb = lightRGB
			index = light256
		}
		if trueColor {
			return direct | rgb
		}
		return paletted | index
	}
	var (
		background = pick(0x16181d, 234, 0xffffff, 231)
		foreground = pick(0xf2f4f8, 231, 0x14171c, 16)
		muted      = pick(0x8f97a6, 247, 0x666e7a, 242)
		blue       = pick(0x74aef6, 75, 0x0b5fcc, 26)
		green      = pick(0x93cd7c, 114, 0x1a7534, 28)
		amber      = pick(0xe6bb6e, 179, 0x8f5f00, 130)
		red        = pick(0xf27983, 210, 0xc4232f, 160)
	)
	return Palette{
		Muted: Style{Fg: muted}, Strong: Style{Attr: Bold}, Accent: Style{Fg: blue},
		Success: Style{Fg: green}, Warning: Style{Fg: amber}, Error: Style{Fg: red},
		Border:          Style{Fg: pick(0x474d5a, 239, 0xb9c0ca, 250)},
		BorderFocused:   Style{Fg: blue},
		Badge:           Style{Fg: background, Bg: blue, Attr: Bold},
		Popup:           Style{Bg: pick(0x2a2f3a, 236, 0xe9ecf1, 254)},
		Selected:        Style{Bg: pick(0x2f4a73, 24, 0xbcd8fb, 153)},
		SelectedBlurred: Style{Bg: pick(0x323743, 237, 0xdfe3e9, 253)},
		CursorLine:      Style{Bg: pick(0x23272f, 235, 0xf3f5f8, 255)},
		Match:           Style{Bg: pick(0x5f4d1c, 58, 0xfbe69a, 222)},
		Bracket:         Style{Fg: amber, Attr: Bold | Underline},
		Mark:            Style{Fg: background, Bg: amber},
		Added:           Style{Bg: pick(0x19331f, 22, 0xe0f7e4, 194)},
		Removed:         Style{Bg: pick(0x3d1e23, 52, 0xfde7e7, 224)},
		AddedWord:       Style{Fg: foreground, Bg: pick(0x265c35, 28, 0xa5e8b3, 157)},
		RemovedWord:     Style{Fg: foreground, Bg: pick(0x752e36, 88, 0xf9b9ba, 217)},
		Ours:            Style{Bg: pick(0x19331f, 22, 0xe0f7e4, 194)},
		Base:            Style{Bg: pick(0x33302a, 237, 0xf4efe2, 230)},
		Theirs:          Style{Bg: pick(0x1b2b47, 17, 0xe3eefd, 189)},
		Keyword:         Style{Fg: pick(0xc99af2, 177, 0x8035c9, 91)},
		Type:            Style{Fg: pick(0x66cbd1, 80, 0x08737d, 30)},
		Function:        Style{Fg: blue},
		String:          Style{Fg: green},
		Number:          Style{Fg: pick(0xf0a06e, 215, 0xb04a06, 166)},
		Comment:         Style{Fg: muted, Attr: Italic},
		Tag:             Style{Fg: red},
	}
}

// sixteenColorPalette uses the terminal's own colour scheme. It has no tinted
// backgrounds, because none of the sixteen colours is faint enough to read text on.
func sixteenColorPalette() Palette {
	fg := func(n Color) Style { return Style{Fg: paletted | n} }
	red := fg(1)
	green := fg(2)
	yellow := fg(3)
	blue := fg(12)
	magenta := fg(5)
	cyan := fg(6)
	p := monochromePalette()
	p.Accent = cyan
	p.Success = green
	p.Warning = yellow
	p.Error = red
	p.BorderFocused = cyan.With(Bold)
	p.Badge = cyan.With(Reverse | Bold)
	p.Match = yellow.With(Bold | Underline)
	p.Mark = yellow.With(Reverse)
	p.Added = green
	p.Removed = red
	p.AddedWord = green.With(Reverse)
	p.RemovedWord = red.With(Reverse)
	p.Keyword = magenta
	p.Type = cyan
	p.Function = blue
	p.String = green
	p.Number = yellow
	p.Tag = red
	return p
}

func monochromePalette() Palette {
	bold := Style{Attr: Bold}
	faint := Style{Attr: Faint}
	reverse := Style{Attr: Reverse}
	marked := Style{Attr: Bold | Underline}
	return Palette{
		Muted: faint, Strong: bold, Accent: bold, Warning: bold, Error: bold,
		Border: faint, BorderFocused: bold, Badge: reverse.With(Bold),
		Selected: reverse, SelectedBlurred: Style{Attr: Underline},
		Match: marked, Bracket: marked, Mark: reverse,
		Added: bold, AddedWord: reverse, RemovedWord: reverse, Comment: faint,
	}
}
