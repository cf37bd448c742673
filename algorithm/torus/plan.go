// Package torus holds the elections on tori: one for ports that are numbered by the compass,
// and one for ports in any order. In both, a candidate sends its ID round a square, a larger
// one in each stage, and squares that overlap knock each other out.
package torus

// Stage is one stage of the plan that all nodes work out from the sides of the torus.
type Stage struct {
	// Side is the length of each side of a candidate's square.
	Side int
	// Candidates is the most that can enter the stage.
	Candidates int
}

// Plan returns the stages on a torus. At most one candidate can pass the last, so whoever
// does leads. Passing a largest square undisturbed would not be proof: a rival may advance
// at the same time by Saw and Seen.
func Plan(rows, columns int) []Stage {
	short, long := min(rows, columns), max(rows, columns)
	disjoint := func(side int) int { return long * max(1, short/(side+1)) / (side + 1) }
	var plan []Stage
	for candidates, side := rows*columns, 1; candidates > 1; candidates = (candidates + disjoint(side)) / 2 {
		for 3*disjoint(side) > candidates && side < long/2 {
			side++
		}
		plan = append(plan, Stage{side, candidates})
	}
	return plan
}
