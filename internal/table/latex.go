package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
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
	widths, size := latexWidths(columns, rows), "footnotesize"
	blocks := latexBlocks(columns, widths, latexRoom)
	if len(latexBlocks(columns, widths, latexRoom*8/9)) == 1 {
		size = "small"
	}
	begin := func(caption string) {
		fmt.Fprintf(b, "\\begin{table}[htbp]\n\\centering\\%s\\setlength{\\tabcolsep}{4pt}\n", size)
		if t.Title != "" {
			fmt.Fprintf(b, "\\caption{%s}\\smallskip\n", escapeLaTeX(t.Title+caption))
		}
	}
	b.WriteString("% Needs \\usepackage{booktabs}.\n")
	begin("")
	// A float cannot break, so what a page would not hold goes on in another.
	lines := 0
	makeRoom := func(more int) {
		if lines += more; lines > latexLines && lines > more {
			b.WriteString("\\end{table}\n")
			begin(" (continued)")
			lines = more
		}
	}
	for _, block := range blocks {
		height := 1 // of a row, in lines
		for _, i := range block {
			height = max(height, int(math.Ceil(widths[i]/widestName)))
		}
		for first, n := 0, max(latexRows/height, 1); first == 0 || first < len(rows); first += n {
			part := tabular(columns, rows[first:min(first+n, len(rows))], widths, block)
			makeRoom(strings.Count(part, "\n") + (height-1)*strings.Count(part, `\parbox`))
			b.WriteString(part + "\\par\\medskip\n")
		}
	}
	if len(t.Notes) > 0 {
		makeRoom(len(t.Notes) + len(strings.Join(t.Notes, ""))/80)
		b.WriteString("\\begin{minipage}{\\linewidth}\\footnotesize\\raggedright\n")
		for _, note := range t.Notes {
			b.WriteString(escapeLaTeX(note) + "\\par\n")
		}
		b.WriteString("\\end{minipage}\n")
	}
	b.WriteString("\\end{table}\n")
	return nil
}

// Widths are in points, for the standard font at footnotesize, which is 8 points where small is 9.
const (
	latexRoom    = 345.0 // the text of the class article
	latexPadding = 8.0
	widestName   = 0.4 * latexRoom
)

// A page holds about latexLines, and a tabular has at most latexRows, which leaves room for its headings.
const latexLines, latexRows = 50, 36

// latexWidth returns a little more than the usual width of a text.
func latexWidth(text string) (points float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;'ilj[]", r):
			points += 2.7
		case strings.ContainsRune("%mw+−=<>★", r) || unicode.IsUpper(r):
			points += 7.1
		default:
			points += 4.4
		}
	}
	return points
}

// latexWidths returns the width of each column, whose title may break at its spaces.
func latexWidths(columns []Column, rows [][]string) []float64 {
	widths := make([]float64, len(columns))
	for i, c := range columns {
		for word := range strings.FieldsSeq(c.Title) {
			widths[i] = max(widths[i], latexWidth(word))
		}
		for _, row := range rows {
			widths[i] = max(widths[i], latexWidth(row[i]))
		}
	}
	return widths
}

// latexBlocks parts the columns among tabulars that each fit the room, to stand one under another. Those
// that name a row come first, and are in all.
func latexBlocks(columns []Column, widths []float64, room float64) [][]int {
	var names []int
	blocks, used, named := [][]int{nil}, 0.0, 0.0
	for i, c := range columns {
		if c.Heading {
			continue
		}
		width, last := min(widths[i], widestName)+latexPadding, len(blocks)-1
		switch {
		case len(blocks[0]) == len(names) && (names == nil || !c.Right && named+width < 0.7*room):
			names, named = append(names, i), named+width
		case used+width > room && len(blocks[last]) > len(names):
			blocks, used, last = append(blocks, slices.Clone(names)), named, last+1
		}
		blocks[last], used = append(blocks[last], i), used+width
	}
	return blocks
}

// tabular returns a block of the columns. Titles break to fit their figures.
func tabular(columns []Column, rows [][]string, widths []float64, block []int) string {
	b := new(strings.Builder)
	var align string
	var titles []string
	for _, i := range block {
		side := map[bool]string{true: "r", false: "l"}[columns[i].Right]
		title := escapeLaTeX(columns[i].Title)
		if latexWidth(columns[i].Title) > widths[i] {
			title = fmt.Sprintf("\\shortstack[%s]{%s\\strut}", side, strings.ReplaceAll(title, " ", "\\\\"))
		}
		align, titles = align+side, append(titles, title)
	}
	fmt.Fprintf(b, "\\makebox[\\linewidth]{\\begin{tabular}{%s}\n\\toprule\n%s \\\\\n", align, strings.Join(titles, " & "))
	last := ""
	for r, row := range rows {
		var headings, cells []string
		for i, text := range row {
			switch {
			case columns[i].Heading:
				headings = append(headings, escapeLaTeX(text))
			case !slices.Contains(block, i):
			case latexWidth(text) > widestName:
				cells = append(cells, fmt.Sprintf(`\parbox[t]{%.0fpt}{\raggedright %s\strut}`, widestName, breakable.Replace(escapeLaTeX(text))))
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
	return b.String() + "\\bottomrule\n\\end{tabular}}\n"
}

// breakable lets a long name, such as a path, break after its punctuation.
var breakable = strings.NewReplacer("/", `/\allowbreak{}`, "=", `=\allowbreak{}`, `\_`, `\_\allowbreak{}`, ":", `:\allowbreak{}`)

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
