package main

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A counter shows on standard error how many things are done: as a bar on a
// terminal, and otherwise as a line every half minute. Short work shows nothing.
type counter struct {
	things   string
	terminal bool
	due      time.Time
	bar      *progressbar.ProgressBar
}

func newCounter(things string) *counter {
	c := &counter{things: things, terminal: term.IsTerminal(int(os.Stderr.Fd()))}
	c.wait()
	return c
}

func (c *counter) wait() {
	pause := 30 * time.Second
	if c.terminal {
		pause = time.Second / 5
	}
	c.due = time.Now().Add(pause)
}

func (c *counter) set(done, total int) {
	if time.Now().Before(c.due) {
		return
	}
	c.wait()
	if !c.terminal {
		fmt.Fprintf(os.Stderr, "%d of %d %s\n", done, total, c.things)
		return
	}
	if c.bar == nil {
		c.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(c.things),
			progressbar.OptionSetWidth(30),
			progressbar.OptionShowCount(),
			progressbar.OptionClearOnFinish())
	}
	_ = c.bar.Set(done)
}

// clear takes the bar off the terminal.
func (c *counter) clear() {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
}
