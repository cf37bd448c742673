package check

import "fmt"

// coins answers the draws of one step. The step is run again and again, and the answers
// count up like an odometer until each sequence has been tried.
type coins struct {
	values, sides  []int
	drawn, allowed int
}

type interruption struct{}

// outOfRounds is the panic that ends a step at a draw beyond the limit.
var outOfRounds any = interruption{}

func (c *coins) draw(n int) int {
	switch {
	case n <= 0:
		panic(fmt.Sprintf("Draw(%d) has no value to give", n))
	case c.drawn == c.allowed:
		panic(outOfRounds)
	case c.drawn == len(c.values):
		c.values, c.sides = append(c.values, 0), append(c.sides, n)
	}
	c.drawn++
	return c.values[c.drawn-1]
}

// advance moves to the next sequence. After the last it returns false, and is as new.
func (c *coins) advance() bool {
	for last := len(c.values) - 1; last >= 0; last-- {
		if c.values[last]++; c.values[last] < c.sides[last] {
			return true
		}
		c.values, c.sides = c.values[:last], c.sides[:last]
	}
	return false
}
