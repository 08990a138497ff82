package table

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
)

// noteWidth is the column at which a terminal's notes wrap.
const noteWidth = 80

func (t *Table) terminal(b *strings.Builder) error {
	if t.Title != "" {
		b.WriteString(wrap(t.Title, "", ""))
	}
	if columns, rows := t.Shown(); len(columns) > 0 {
		if err := grid(b, columns, rows); err != nil {
			return err
		}
	}
	for _, note := range t.Notes {
		b.WriteString(wrap(note, "- ", "  "))
	}
	return nil
}

func grid(b *strings.Builder, columns []Column, rows [][]string) error {
	titles := make([]string, len(columns))
	align := tw.CellAlignment{PerColumn: make([]tw.Align, len(columns))}
	for i, c := range columns {
		titles[i], align.PerColumn[i] = c.Title, tw.AlignLeft
		if c.Right {
			align.PerColumn[i] = tw.AlignRight
		}
	}
	g := tablewriter.NewTable(b,
		tablewriter.WithRendition(tw.Rendition{
			Borders:  tw.Border{Left: tw.Off, Right: tw.Off, Top: tw.On, Bottom: tw.On},
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		}),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAlignmentConfig(align),
		tablewriter.WithRowAlignmentConfig(align))
	g.Header(titles)
	if err := g.Bulk(rows); err != nil {
		return err
	}
	return g.Render()
}

// wrap breaks text into lines, the first after lead and the others after indent.
func wrap(text, lead, indent string) string {
	var lines, line string
	for word := range strings.FieldsSeq(Printable(text)) {
		switch {
		case line == "":
			line = lead + word
		case utf8.RuneCountInString(line+word) >= noteWidth:
			lines, line = lines+line+"\n", indent+word
		default:
			line += " " + word
		}
	}
	return lines + line + "\n"
}

func (t *Table) markdown(b *strings.Builder) error {
	if t.Title != "" {
		fmt.Fprintf(b, "**%s**\n", escapeMarkdown(t.Title))
	}
	paragraph := func() {
		if b.Len() > 0 {
			b.WriteString("\n")
		}
	}
	if columns, rows := t.Shown(); len(columns) > 0 {
		paragraph()
		rule := "|"
		for _, c := range columns {
			fmt.Fprintf(b, "| %s ", escapeMarkdown(c.Title))
			if c.Right {
				rule += "--:|"
			} else {
				rule += "---|"
			}
		}
		b.WriteString("|\n" + rule + "\n")
		for _, row := range rows {
			for _, text := range row {
				fmt.Fprintf(b, "| %s ", escapeMarkdown(text))
			}
			b.WriteString("|\n")
		}
	}
	if len(t.Notes) > 0 {
		paragraph()
	}
	for _, note := range t.Notes {
		fmt.Fprintf(b, "- %s\n", escapeMarkdown(note))
	}
	return nil
}

func escapeMarkdown(text string) string {
	var b strings.Builder
	for _, r := range Printable(text) {
		if strings.ContainsRune("\\|*_`[]<>&~$#", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Paragraph returns text as a paragraph in one of the formats for people. For a
// terminal it is one line, which a script can search.
func Paragraph(text string, format Format) string {
	switch format {
	case Markdown:
		return escapeMarkdown(text) + "\n"
	case LaTeX:
		return escapeLaTeX(text) + "\n"
	}
	return Printable(text) + "\n"
}
