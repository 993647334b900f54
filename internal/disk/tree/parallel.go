package tree

import (
	"cmp"
	"runtime"
	"sync"
)

// Workers returns how many goroutines share one job.
func Workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// Parallel calls do for each index below count, and returns the error of the lowest index that fails. Each worker
// takes a run of neighbours, since two that create files in one folder only wait for each other. An error ends its run.
func Parallel(count int, do func(at int) error) error {
	errs := make([]error, Workers())
	size := count/len(errs) + 1
	var group sync.WaitGroup
	for worker := 0; worker*size < count; worker++ {
		group.Go(func() {
			for at := worker * size; at < min(count, (worker+1)*size) && errs[worker] == nil; at++ {
				errs[worker] = do(at)
			}
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}
