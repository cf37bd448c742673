package layout

import "math"

// aspect is how much wider than high a picture should be, where there is a choice.
const aspect = 2

func circle(nodes int) []complex128 {
	points := make([]complex128, nodes)
	for node := range points {
		points[node] = around(1, float64(node)/float64(nodes))
	}
	return points
}

func grid(rows, columns int) []complex128 {
	points := make([]complex128, rows*columns)
	for node := range points {
		points[node] = point(node%columns, node/columns)
	}
	return points
}

// snake fills rows from left to right and back in turn.
func snake(nodes, columns int) []complex128 {
	points := make([]complex128, nodes)
	for node := range points {
		row, column := node/columns, node%columns
		if row%2 == 1 {
			column = columns - 1 - column
		}
		points[node] = point(column, row)
	}
	return points
}

// circuit folds a long ring into rows, and closes it up the left side.
func circuit(nodes int) []complex128 {
	rows := 2 * int(math.Ceil(math.Sqrt(float64(nodes)/aspect)/2))
	points := make([]complex128, 0, nodes)
	inRows := nodes - rows
	width := (inRows + rows - 1) / rows
	for row := range rows {
		// Some rows have a node fewer, and are stretched to the same width.
		count := inRows*(row+1)/rows - inRows*row/rows
		for i := range count {
			if row%2 == 1 {
				i = count - 1 - i
			}
			points = append(points, complex(1+float64(i*(width-1))/float64(count-1), float64(row)))
		}
	}
	for row := range rows {
		points = append(points, point(0, rows-1-row))
	}
	return points
}

// hypercube draws a cube, and for each further dimension a copy of the whole beside or
// below it, a little askew so that parallel links do not coincide.
func hypercube(nodes int) []complex128 {
	points := []complex128{0}
	for dimension := 0; len(points) < nodes; dimension++ {
		var shift complex128
		switch width, height := size(points); {
		case dimension < 4:
			shift = []complex128{1, 1i, 0.52 - 0.38i, 2.2 + 0.3i}[dimension]
		case dimension%2 == 1:
			shift = complex(width+0.7, 0.19)
		default:
			shift = complex(0.24, height+0.6)
		}
		for _, p := range points {
			points = append(points, p+shift)
		}
	}
	return points
}
