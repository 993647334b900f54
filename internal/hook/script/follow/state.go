package follow

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// cell is a variable, a member of an object, or the text that a capture has gathered.
type cell struct {
	value *value
	at    script.Place // of a member's name
}

// scope holds variables, or the members of an object.
type scope struct {
	cells  map[string]*cell
	names  []string // in the order of their making
	parent *scope
	// isBlock says that a variable which is assigned without a declaration belongs to a scope further out.
	isBlock bool
}

func (s *scope) find(name string) *cell {
	for ; s != nil; s = s.parent {
		if c := s.cells[name]; c != nil {
			return c
		}
	}
	return nil
}

// over returns a scope that has the variables of s, and behind them those of another.
func (s *scope) over(other *scope) *scope {
	if s == nil {
		return other
	}
	return &scope{cells: s.cells, parent: s.parent.over(other)}
}

func (s *scope) values() []*value {
	return lists.Map(s.names, func(name string) *value { return s.cells[name].value })
}

func (s *scope) add(name string, v *value) *cell {
	if s.cells == nil {
		s.cells = map[string]*cell{}
	}
	c := &cell{value: v}
	if s.cells[name] == nil {
		s.names = append(s.names, name)
	}
	s.cells[name] = c
	return c
}

// moment is what has been printed on the ways to some point, as sets of indexes into the summary's outputs.
// The sets are never changed.
type moment struct {
	may, must *big.Int
	onError   bool
	chosen    bool // the nearest open condition is a test of the payload
}

func (m moment) with(output int, certainly bool) moment {
	m.may = new(big.Int).SetBit(m.may, output, 1)
	if certainly {
		m.must = new(big.Int).SetBit(m.must, output, 1)
	}
	return m
}

func (m moment) or(other moment) moment {
	if m.may != other.may || m.must != other.must {
		m.may, m.must = new(big.Int).Or(m.may, other.may), new(big.Int).And(m.must, other.must)
	}
	m.onError = m.onError && other.onError
	return m
}

// change records a cell with a value: in the trail the one before, in an arrival the one after.
type change struct {
	cell  *cell
	value *value
}

// state is where the evaluation stands on one way through the program.
type state struct {
	now   moment
	ended bool     // this way has exited, returned or left its loop
	trail []change // lets assignments be taken back, so that another way can be tried
}

func (s *state) set(c *cell, v *value) {
	if c.value != v {
		s.trail = append(s.trail, change{c, c.value})
		c.value = v
	}
}

// junction is a point at which ways meet: the end of an if, a loop, a function or a process.
type junction struct {
	mark     int // the length of the trail where the ways part
	start    moment
	arrivals []arrival
}

type arrival struct {
	changes map[*cell]*value
	now     moment
	result  *value
}

func (s *state) fork() *junction { return &junction{mark: len(s.trail), start: s.now} }

// arrive ends the current way at a junction, unless it has ended already.
func (s *state) arrive(j *junction, result *value) {
	if s.ended {
		return
	}
	s.ended = true
	a := arrival{now: s.now, result: result}
	if len(s.trail) > j.mark {
		a.changes = make(map[*cell]*value, min(len(s.trail)-j.mark, maxOptions))
		for _, c := range s.trail[j.mark:] {
			a.changes[c.cell] = c.cell.value
		}
	}
	j.arrivals = append(j.arrivals, a)
}

// rewind goes back to where the ways of a junction part.
func (s *state) rewind(j *junction) {
	for len(s.trail) > j.mark {
		last := s.trail[len(s.trail)-1]
		last.cell.value, s.trail = last.value, s.trail[:len(s.trail)-1]
	}
	s.now, s.ended = j.start, false
}

// meet goes on from a junction with all that holds on any way to it, and returns their results.
func (s *state) meet(j *junction) *value {
	s.rewind(j)
	if len(j.arrivals) == 0 {
		s.ended = true
		return nothing
	}
	s.now = j.arrivals[0].now
	results := make([]*value, len(j.arrivals))
	merged := map[*cell]bool{}
	for i, a := range j.arrivals {
		s.now, results[i] = s.now.or(a.now), a.result
		for c := range a.changes {
			if !merged[c] {
				merged[c] = true
				s.set(c, j.valueOf(c))
			}
		}
	}
	s.now.onError, s.now.chosen = j.start.onError, j.start.chosen
	return join(results...)
}

func (j *junction) valueOf(c *cell) *value {
	var values []*value
	for _, a := range j.arrivals {
		if v := cmp.Or(a.changes[c], c.value); !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return join(values...)
}

// stamped returns a result that remembers what was printed before it, so that a caller who tests it,
// or exits with it, is not charged with what other ways print.
func (s *state) stamped(result *value) *value {
	now := s.now
	return result.each(func(option *value) *value {
		if !option.isScalar() || option.kind == text || option.after != nil {
			return option
		}
		option = option.clone()
		option.after = &now
		return option
	})
}
