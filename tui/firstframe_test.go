package tui

import (
	"context"
	"strings"
	"testing"

	"kazma/tui/internal/pane"
)

func TestTheFirstFrameWaitsForTheFileAndOtherWorkWaitsForThat(t *testing.T) {
	drive(t, "", func(d *driver) {
		ran := false
		d.env.Go(func(context.Context) func() { return func() { ran = true } })
		d.awaitFirstFrame()
		d.env.Open(pane.Location{Path: "cart/cart.go"})
		d.send(struct{}{})
		for d.View().Content == "" {
			if ran || !d.deliver() {
				t.Fatalf("the screen stays blank; the postponed work has run: %t", ran)
			}
		}
		if first := d.View().Content; !strings.Contains(first, "about to buy") {
			t.Errorf("the first frame is\n%s", first)
		}
		d.settle()
		if !ran {
			t.Error("the postponed work never ran")
		}
	})
}

func TestASlowFileDoesNotKeepTheScreenBlank(t *testing.T) {
	drive(t, "", func(d *driver) {
		d.awaitFirstFrame()
		release := d.env.Hold()
		defer release()
		d.send(struct{}{}).settle().pass(firstFrameWait)
		if !strings.Contains(d.View().Content, "Approvals") {
			t.Errorf("the screen shows %q", d.View().Content)
		}
	})
}
