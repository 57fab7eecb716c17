// Package measure times work, in the same way for both engines.
package measure

import (
	"os"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"
)

// Times is how long something took: by the clock, and summed over the threads of this process.
type Times struct{ Wall, CPU time.Duration }

// Least returns the lesser of each time. The zero Times stands for no run at all.
func (t Times) Least(other Times) Times {
	if t == (Times{}) {
		return other
	}
	return Times{min(t.Wall, other.Wall), min(t.CPU, other.CPU)}
}

// Once times one run of work.
func Once(work func() error) (Times, error) {
	start, startCPU := time.Now(), cpuTime()
	err := work()
	return Times{time.Since(start), cpuTime() - startCPU}, err
}

// Fastest returns the least times of several runs, which are those least disturbed by the rest of the machine.
func Fastest(runs int, work func() error) (best Times, err error) {
	for range runs {
		times, err := Once(work)
		if err != nil {
			return Times{}, err
		}
		best = best.Least(times)
	}
	return best, nil
}

// PeakMemory returns the most bytes that this process has had resident, or 0 if the system is not Linux.
// getrusage will not do, since its figure starts at that of the parent process.
func PeakMemory() int64 { return PeakMemoryOf(os.Getpid()) }

// PeakMemoryOf is [PeakMemory] for any process.
func PeakMemoryOf(pid int) int64 {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	number, _, _ := strings.Cut(line, "kB")
	kibibytes, _ := strconv.ParseInt(strings.TrimSpace(number), 10, 64)
	return kibibytes << 10
}

// ForgetPeakMemory starts [PeakMemory] again from what is resident now.
func ForgetPeakMemory() { _ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) }

// StartProfile starts a CPU profile, unless path is empty.
func StartProfile(path string) (stop func(), err error) {
	if path == "" {
		return func() {}, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return func() {
		pprof.StopCPUProfile()
		file.Close()
	}, pprof.StartCPUProfile(file)
}
