package assaycalls

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// A collection comes whenever a call has allocated this fraction more than it had at the last.
	stepsInTotal = 16
	// In a smaller heap, the collector's pace is not in proportion to what is live.
	ballastBytes = 4 << 20
	// Small stacks are cut from spans of 32 KiB, so growth up to this much may be next to none.
	stackNoise = 64 << 10
)

var ballast []byte

type usage struct{ cycles, allocated, live, stacks int64 }

// A scale notes what each collection leaves. The host has set one processor, a collector that
// stops the world, and stacks that never shrink.
type scale struct {
	samples     []metrics.Sample
	first, last usage
	room, peak  int64
}

// weigh gives the most that action held at once, in live objects and in stack.
func weigh(action func()) int64 {
	s := scale{samples: []metrics.Sample{
		{Name: "/gc/cycles/total:gc-cycles"},
		{Name: "/gc/heap/allocs:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}}
	ballast = make([]byte, ballastBytes)
	s.read() // The first reading allocates.
	runtime.GC()
	s.first = s.read()
	s.pace(s.first)
	over := make(chan any, 1)
	go func() { // A new goroutine has a stack that no earlier call has grown.
		fault := attempt(action)
		if s.last == s.first { // It allocated too little for any collection, and all of that counts.
			s.room = 0
		}
		runtime.GC()
		s.note(s.read())
		over <- fault
	}()
	// Each collection passes through the scheduler, which gives this loop a turn.
	for ; len(over) == 0; runtime.Gosched() {
		if now := s.read(); now.cycles > s.last.cycles {
			s.note(now)
			s.pace(now)
		}
	}
	if fault := <-over; fault != nil {
		panic(fault)
	}
	return s.peak
}

func (s *scale) read() usage {
	metrics.Read(s.samples)
	figure := func(i int) int64 { return int64(s.samples[i].Value.Uint64()) }
	return usage{figure(0), figure(1), figure(2), figure(3)}
}

func (s *scale) note(now usage) {
	// Garbage counts too where a call has held off the collector.
	uncollected := s.last.live + now.allocated - s.last.allocated - 2*s.room
	held := max(now.live, uncollected) - s.first.live
	if stack := now.stacks - s.first.stacks; stack > stackNoise {
		held += stack
	}
	s.peak = max(s.peak, held)
}

func (s *scale) pace(now usage) {
	heap := now.live + now.stacks
	percent := max(1, 100*(now.allocated-s.first.allocated)/stepsInTotal/heap)
	s.last, s.room = now, heap*percent/100
	debug.SetGCPercent(int(percent))
}
