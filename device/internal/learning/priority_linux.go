package learning

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// startInBackground starts a child that gets only the time which the daemon leaves, and that the kernel kills first
// if memory runs out. Each thread has a priority of its own, and only a process group names them all.
func startInBackground(child *exec.Cmd) error {
	const lowest, killFirst = 19, "1000"
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := child.Start(); err != nil {
		return err
	}
	pid := child.Process.Pid
	err := errors.Join(syscall.Setpriority(syscall.PRIO_PGRP, pid, lowest), os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", pid), []byte(killFirst), 0))
	if err != nil {
		_, _ = child.Process.Kill(), child.Wait() // the first error is the one to report
	}
	return err
}
