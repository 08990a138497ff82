package table

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const hostile = `=a|b&c%d_e<f> "g",\h`

func sample(label string) *Table {
	return &Table{
		Title: "100% sure",
		Columns: []Column{
			{Title: "game", Key: "game", Heading: true}, {Title: "agent", Key: "agent"},
			{Title: "rate", Key: "rate", Right: true}, {Title: "range", Right: true}, {Key: "gap"},
		},
		Rows: [][]Cell{
			{Text("g"), Text(label), Percent(0.5), Interval(0.25, 0.75), Float(-1.5, 1)},
			{Text("g"), Text("[x]"), Percent(1), {}, {}},
		},
		Notes: []string{"See " + label},
	}
}

func render(t *testing.T, table *Table, format Format) string {
	t.Helper()
	var b strings.Builder
	if err := table.Write(&b, format); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestLabelsStayText(t *testing.T) {
	for format, want := range map[Format]string{
		Terminal: `100% sure
────────────────────────────────────────────────
 game  agent                   rate       range 
────────────────────────────────────────────────
 g     =a|b&c%d_e<f> "g",\h   50.0%  25.0–75.0% 
 g     [x]                   100.0%             
────────────────────────────────────────────────
- See =a|b&c%d_e<f> "g",\h
`,
		Markdown: `**100% sure**

| game | agent | rate | range |
|---|---|--:|--:|
| g | =a\|b\&c%d\_e\<f\> "g",\\h | 50.0% | 25.0–75.0% |
| g | \[x\] | 100.0% |  |

- See =a\|b\&c%d\_e\<f\> "g",\\h
`,
		CSV: `game,agent,rate,gap
g,"'=a|b&c%d_e<f> ""g"",\h",0.5,-1.5
g,[x],1,
`,
		LaTeX: `% Needs \usepackage{booktabs}.
\begin{table}[htbp]
\centering\small\setlength{\tabcolsep}{4pt}
\caption{100\% sure}\smallskip
\makebox[\linewidth]{\begin{tabular}{lrr}
\toprule
agent & rate & range \\
\midrule
\multicolumn{3}{l}{\emph{g}} \\
=a\textbar{}b\&c\%d\_e\textless{}f\textgreater{} "g",\textbackslash{}h & 50.0\% & 25.0--75.0\% \\
{[}x{]} & 100.0\% &  \\
\bottomrule
\end{tabular}}
\par\medskip
\begin{minipage}{\linewidth}\footnotesize\raggedright
See =a\textbar{}b\&c\%d\_e\textless{}f\textgreater{} "g",\textbackslash{}h\par
\end{minipage}
\end{table}
`,
	} {
		if diff := cmp.Diff(want, render(t, sample(hostile), format)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", format, diff)
		}
	}

	var got map[string]any
	if err := json.Unmarshal([]byte(render(t, sample(hostile), JSON)), &got); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"notes": []any{"See " + hostile}, "rows": []any{
		map[string]any{"game": "g", "agent": hostile, "rate": 0.5, "gap": -1.5},
		map[string]any{"game": "g", "agent": "[x]", "rate": 1.0},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("json (-want +got):\n%s", diff)
	}
}

func TestControlCharactersBreakNoLine(t *testing.T) {
	for _, format := range []Format{Terminal, Markdown, LaTeX} {
		if got, want := render(t, sample("a\nb\x1bc"), format), render(t, sample("a b c"), format); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestPercentNeverRoundsSomeToNoneOrAll(t *testing.T) {
	for rate, want := range map[float64]string{0: "0.0%", 1: "100.0%", 0.9234: "92.3%", 0.0003: "0.03%", 0.99996: "99.996%"} {
		if got := Percent(rate).Text; got != want {
			t.Errorf("Percent(%v) = %s, want %s", rate, got, want)
		}
	}
}

func TestANarrowIntervalShowsItsWidth(t *testing.T) {
	if got := Interval(0.00291, 0.00312).Text + " " + Interval(0.5, 0.5).Text; got != "0.29–0.31% 50.0–50.0%" {
		t.Error(got)
	}
}

func TestCSVHasAFlagOnlyIfItIsSet(t *testing.T) {
	flagged := Table{
		Columns: []Column{{Key: "a", Flag: true}, {Key: "b", Flag: true}, {Key: "c"}},
		Rows:    [][]Cell{{{Value: false}, {Value: false}, {Value: false}}, {{Value: false}, {Value: true}, {Value: false}}},
	}
	var b strings.Builder
	if err := flagged.Write(&b, CSV); err != nil || b.String() != "b,c\nfalse,false\ntrue,false\n" {
		t.Errorf("got %q, error %v", &b, err)
	}
}

func TestExtendAddsOnlyColumnsThatHoldSomething(t *testing.T) {
	names := []string{"a", "b"}
	wide := &Table{Columns: Keys("name"), Rows: [][]Cell{Values("a"), Values("b")}}
	Extend(wide, names, Keys("none"), func(*string) []Cell { return Values(nil) })
	Extend(wide, names, Keys("x", "y"), func(name *string) []Cell { return map[string][]Cell{"b": Values(0)}[*name] })
	if got := render(t, wide, " CSV"); got != "name,x,y\na,,\nb,0,\n" {
		t.Errorf("got %q", got)
	}
}

func TestAWideTableIsPartedInLaTeX(t *testing.T) {
	for figures, want := range map[int]string{3: "small 1", 5: "footnotesize 1", 12: "footnotesize 3"} {
		wide := Table{Columns: []Column{{Title: "agent"}}, Rows: [][]Cell{{Text("a long method")}}}
		for i := range figures {
			wide.Columns, wide.Rows[0] = append(wide.Columns, Column{Title: fmt.Sprint("column ", i), Right: true}), append(wide.Rows[0], Interval(0.25, 0.5))
		}
		var b strings.Builder
		if err := wide.Write(&b, LaTeX); err != nil {
			t.Fatal(err)
		}
		tex := b.String()
		blocks := strings.Count(tex, `\begin{tabular}`)
		size := regexp.MustCompile(`centering.(\w+)`).FindStringSubmatch(tex)[1]
		if fmt.Sprint(size, " ", blocks) != want || strings.Count(tex, "a long method &") != blocks || strings.Count(tex, "25.0--50.0") != figures {
			t.Errorf("%d figures, want %s:\n%s", figures, want, tex)
		}
	}
}

func TestALongTableGoesOnInAnotherFloat(t *testing.T) {
	long := Table{Title: "Long", Columns: []Column{{Title: "n"}}}
	for i := range 100 {
		long.Rows = append(long.Rows, []Cell{Text(fmt.Sprint("row ", i))})
	}
	var b strings.Builder
	if err := long.Write(&b, LaTeX); err != nil {
		t.Fatal(err)
	}
	if tex := b.String(); strings.Count(tex, "Long (continued)") != 2 || strings.Count(tex, `\end{table}`) != 3 || strings.Count(tex, "row ") != 100 {
		t.Error(tex)
	}
}
