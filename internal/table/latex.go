package table

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// latex writes a table environment that needs only the booktabs package.
func (t *Table) latex(b *strings.Builder) error {
	columns, rows := t.Shown()
	if len(columns) == 0 {
		for _, note := range t.Notes {
			b.WriteString("{\\footnotesize\\noindent " + escapeLaTeX(note) + "\\par}\n")
		}
		return nil
	}
	fmt.Fprintf(b, "%% Needs \\usepackage{booktabs}.\n\\begin{table}[htbp]\n\\centering\\%s\\setlength{\\tabcolsep}{4pt}\n", latexSize(columns, rows))
	if t.Title != "" {
		fmt.Fprintf(b, "\\caption{%s}\\smallskip\n", escapeLaTeX(t.Title))
	}
	var align string
	var titles []string
	for _, c := range columns {
		switch {
		case c.Heading:
			continue
		case c.Right:
			align += "r"
		default:
			align += "l"
		}
		titles = append(titles, escapeLaTeX(c.Title))
	}
	// The box keeps a table that is wider than the text in the middle of the page.
	fmt.Fprintf(b, "\\makebox[\\linewidth]{\\begin{tabular}{%s}\n\\toprule\n%s \\\\\n", align, strings.Join(titles, " & "))
	last := ""
	for r, row := range rows {
		var headings, cells []string
		for i, text := range row {
			switch {
			case columns[i].Heading:
				headings = append(headings, escapeLaTeX(text))
			case columns[i].Right:
				cells = append(cells, escapeLaTeX(strings.ReplaceAll(text, "-", "−")))
			default:
				cells = append(cells, escapeLaTeX(text))
			}
		}
		if heading := strings.Join(headings, ", "); r == 0 || heading != last {
			b.WriteString("\\midrule\n")
			if last = heading; heading != "" {
				fmt.Fprintf(b, "\\multicolumn{%d}{l}{\\emph{%s}} \\\\\n", len(titles), heading)
			}
		}
		b.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	b.WriteString("\\bottomrule\n\\end{tabular}}\n")
	if len(t.Notes) > 0 {
		b.WriteString("\\par\\smallskip\n\\begin{minipage}{\\linewidth}\\footnotesize\\raggedright\n")
		for _, note := range t.Notes {
			b.WriteString(escapeLaTeX(note) + "\\par\n")
		}
		b.WriteString("\\end{minipage}\n")
	}
	b.WriteString("\\end{table}\n")
	return nil
}

// latexSize returns the largest size of type in which the table is likely to stay on a page.
func latexSize(columns []Column, rows [][]string) string {
	room, characters := 540.0, 0 // points, of a page's 600
	for i, c := range columns {
		if c.Heading {
			continue
		}
		widest := utf8.RuneCountInString(c.Title)
		for _, row := range rows {
			widest = max(widest, utf8.RuneCountInString(row[i]))
		}
		room, characters = room-8, characters+widest
	}
	switch each := room / float64(characters); {
	case each >= 4.2:
		return "small"
	case each >= 3.8:
		return "footnotesize"
	case each >= 3.3:
		return "scriptsize"
	}
	return "tiny"
}

// latexText escapes TeX's special characters; those that the default font sets
// as something else; [ and *, which would join the \\ of the row before; and the
// signs and Greek letters of this field, which pdflatex has no text form of.
var latexText = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`,
	`|`, `\textbar{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `--`, `-{}-{}`, "`", `\textasciigrave{}`,
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`,
	`–`, `--`, `−`, `$-$`, `†`, `\dag{}`, `★`, `$\star$`, `×`, `$\times$`, `≤`, `$\le$`, `≥`, `$\ge$`,
	`α`, `$\alpha$`, `β`, `$\beta$`, `γ`, `$\gamma$`, `δ`, `$\delta$`, `ε`, `$\varepsilon$`, `η`, `$\eta$`,
	`θ`, `$\theta$`, `λ`, `$\lambda$`, `μ`, `$\mu$`, `π`, `$\pi$`, `σ`, `$\sigma$`, `τ`, `$\tau$`)

func escapeLaTeX(text string) string { return latexText.Replace(Printable(text)) }
