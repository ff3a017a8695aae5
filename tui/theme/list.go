package theme

// List is the cursor and scroll position of a list whose items are kept
// elsewhere, one to a row. The zero value is an empty list.
type List struct {
	index, top, count, height int
}

// Resize sets the number of items and of rows, and keeps the cursor in view.
func (l *List) Resize(count, height int) {
	count = max(count, 0)
	height = max(height, 0)
	if count != l.count || height != l.height {
		l.count = count
		l.height = height
		l.Select(l.index)
	}
}

// Index returns the current item. It is 0 in an empty list.
func (l *List) Index() int { return l.index }

// Select moves the cursor to item i, or the nearest, and scrolls to it.
func (l *List) Select(i int) {
	l.index = max(min(i, l.count-1), 0)
	l.top = min(max(l.top, l.index-l.height+1), l.index)
	l.Scroll(0)
}

// Move moves the cursor by n items, stopping at the ends.
func (l *List) Move(n int) { l.Select(l.index + n) }

// Page moves the cursor by n screenfuls.
func (l *List) Page(n int) { l.Move(n * max(l.height-1, 1)) }

// Scroll moves the view by n rows and leaves the cursor, as a mouse wheel does.
func (l *List) Scroll(n int) { l.top = max(min(l.top+n, l.count-l.height), 0) }

// Visible returns the items in view, from first up to but not including end.
func (l *List) Visible() (first, end int) { return l.top, min(l.top+l.height, l.count) }

// At returns the item on row y of the view, if there is one.
func (l *List) At(y int) (int, bool) {
	return l.top + y, y >= 0 && y < l.height && l.top+y < l.count
}
