package viewer

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/primus-election/primus/catalogue"
)

// Format is a kind of picture file.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PNG Format = "png"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if format != SVG && format != PNG {
		return "", fmt.Errorf("the name of a plot ends in .svg or .png, and %q does not", path)
	}
	return format, nil
}

const (
	plotWidth, plotHeight = 640, 380
	plotMargin            = 12
	legendWidth           = 150
)

// Plot draws the rows of [catalogue.Compare], each algorithm's messages beside its bound:
// against the number of nodes or, if all rows are of one size, one algorithm below another.
func Plot(w io.Writer, format Format, rows []catalogue.Row) error {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r catalogue.Row) bool { return r.Note != "" || r.Messages == 0 })
	if len(rows) == 0 {
		return errors.New("there is nothing to plot, since no run has sent a message and finished")
	}
	p, legend := newPlot(), plot.NewLegend()
	fill := plotByAlgorithm
	if slices.ContainsFunc(rows, func(r catalogue.Row) bool { return r.Nodes != rows[0].Nodes }) {
		fill = plotBySize
	}
	fill(p, &legend, rows)

	var canvas vg.CanvasWriterTo = vgsvg.New(plotWidth, plotHeight)
	if format == PNG {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(plotWidth, plotHeight), vgimg.UseDPI(144))}
	}
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	p.Draw(draw.Crop(whole, plotMargin, -legendWidth-plotMargin, plotMargin, -plotMargin))
	legend.Top, legend.Left, legend.Padding, legend.ThumbnailWidth, legend.TextStyle.Font = true, true, 4, 24, sans(10)
	legend.Draw(draw.Crop(whole, plotWidth-legendWidth, 0, 0, -3*plotMargin))
	var picture bytes.Buffer
	if _, err := canvas.WriteTo(&picture); err != nil {
		return err
	}
	// An SVG names its font, and few machines have this one. Arial has the same widths.
	const named = `style="font-family:Liberation Sans`
	_, err := w.Write(bytes.ReplaceAll(picture.Bytes(), []byte(named), []byte(named+",Arial,sans-serif")))
	return err
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func newPlot() *plot.Plot {
	p := plot.New()
	p.Title.TextStyle.Font, p.Title.Padding = sans(13), 8
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Label.Padding = sans(11), sans(10), 6
		axis.Color, axis.Tick.Color = grey, grey
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	p.Add(grid)
	return p
}

var grey = color.Gray{Y: 120}

// styleOf tells algorithms apart by shape as well as colour. Eight colours and seven shapes
// give 56 pairs.
func styleOf(index int) draw.GlyphStyle {
	rgb := []uint32{0x2a62d0, 0xd55e00, 0x14866a, 0xa5358f, 0xc99000, 0x3aa5d8, 0x333333, 0xc4302b}[index%8]
	shapes := []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{},
	}
	return draw.GlyphStyle{Color: color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255}, Radius: 3.2, Shape: shapes[index%7]}
}

func dashed(colour color.Color, points plotter.XYs) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 0.9, Dashes: []vg.Length{4, 3}}}
}

func plotBySize(p *plot.Plot, legend *plot.Legend, rows []catalogue.Row) {
	generator, _, _ := strings.Cut(rows[0].Topology, ":")
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "Messages on "+visible(generator)+" networks", "nodes", "messages"
	var names []string
	var sizes plot.ConstantTicks
	for _, row := range slices.Backward(rows) { // The legend reads as the right edge does, from the top.
		if !slices.Contains(names, row.Algorithm) {
			names = append(names, row.Algorithm)
		}
		if tick := tickAt(float64(row.Nodes)); !slices.Contains(sizes, tick) {
			sizes = append(sizes, tick)
		}
	}
	for i, name := range names {
		var messages, bounds plotter.XYs
		for _, row := range rows {
			if n := float64(row.Nodes); row.Algorithm == name {
				messages, bounds = append(messages, plotter.XY{X: n, Y: row.Messages}), append(bounds, plotter.XY{X: n, Y: max(row.Bound, 1)})
			}
		}
		style := styleOf(i)
		line := &plotter.Line{XYs: messages, LineStyle: draw.LineStyle{Color: style.Color, Width: 1.6}}
		marks := &plotter.Scatter{XYs: messages, GlyphStyle: style}
		p.Add(dashed(style.Color, bounds), line, marks)
		legend.Add(visible(name), line, marks)
	}
	legend.Add("its bound", dashed(grey, nil))
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, sizes
	inDecades(&p.Y)
}

func plotByAlgorithm(p *plot.Plot, legend *plot.Legend, rows []catalogue.Row) {
	p.Title.Text = fmt.Sprintf("Messages on %s (%s nodes)", visible(rows[0].Topology), humanize.Comma(int64(rows[0].Nodes)))
	p.X.Label.Text = "messages"
	sent := &plotter.Scatter{GlyphStyle: styleOf(0)}
	bounds := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: grey, Radius: 4.5, Shape: draw.SquareGlyph{}}}
	var names plot.ConstantTicks
	for i, row := range rows {
		y := float64(-i)
		ends := plotter.XYs{{X: row.Messages, Y: y}, {X: max(row.Bound, 1), Y: y}}
		sent.XYs, bounds.XYs = append(sent.XYs, ends[0]), append(bounds.XYs, ends[1])
		names = append(names, plot.Tick{Value: y, Label: visible(row.Algorithm)})
		p.Add(dashed(grey, ends))
	}
	p.Add(bounds, sent)
	legend.Add("messages sent", sent)
	legend.Add("the bound", bounds)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = p.Y.Min-0.5, p.Y.Max+0.5, names
	inDecades(&p.X)
}

func tickAt(value float64) plot.Tick {
	return plot.Tick{Value: value, Label: humanize.Comma(int64(value))}
}

// inDecades makes an axis logarithmic, from a power of ten to a power of ten.
func inDecades(axis *plot.Axis) {
	low := int(math.Floor(math.Log10(axis.Min)))
	high := max(int(math.Ceil(math.Log10(axis.Max))), low+1)
	var ticks plot.ConstantTicks
	for power := max(low, 0); power <= high; power++ {
		ticks = append(ticks, tickAt(math.Pow10(power)))
	}
	axis.Min, axis.Max, axis.Scale, axis.Tick.Marker = math.Pow10(low), math.Pow10(high), plot.LogScale{}, ticks
}

// visible replaces the characters of a user's name that XML cannot hold or a font cannot
// show, and keeps the end of one that is too long.
func visible(name string) string {
	const most = 44
	letters := []rune(strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return '?'
	}, name))
	if len(letters) > most {
		return "…" + string(letters[len(letters)-most:])
	}
	return string(letters)
}
