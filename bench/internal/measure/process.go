package measure

import (
	"os/exec"
	"time"
)

// Process runs a command, and returns its times and its [PeakMemory]. The peak is lost when a process ends, so it is
// asked for at an interval.
func Process(command *exec.Cmd, interval time.Duration) (took Times, peak int64, _ error) {
	start := time.Now()
	if err := command.Start(); err != nil {
		return Times{}, 0, err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for tick := time.Tick(interval); ; {
		select {
		case <-tick:
			peak = max(peak, PeakMemoryOf(command.Process.Pid))
		case err := <-ended:
			state := command.ProcessState
			return Times{time.Since(start), state.UserTime() + state.SystemTime()}, peak, err
		}
	}
}
