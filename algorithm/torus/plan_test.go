package torus

import "testing"

func TestSquareToriCostLessThan56MessagesANode(t *testing.T) {
	for side := 3; side <= 2048; side++ {
		bound := 0
		for _, stage := range Plan(side, side) {
			bound += 8 * stage.Side * stage.Candidates
		}
		if bound >= 56*side*side {
			t.Errorf("the torus of side %d may take %d messages", side, bound)
		}
	}
}
