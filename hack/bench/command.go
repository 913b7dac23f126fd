package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"time"
)

// A command is a program run to its end, with its output thrown away.
type command struct {
	args []string
	exit int // the exit code that shows it did the work meant
}

func (b *bench) command(program string, args ...string) command {
	return command{args: append([]string{b.programs[program]}, args...)}
}

func (c command) exiting(code int) command {
	c.exit = code
	return c
}

func (c command) run(ctx context.Context) (wall, cpu time.Duration, err error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Stderr = &stderr
	start := time.Now()
	err = cmd.Run()
	wall = time.Since(start)
	if cmd.ProcessState == nil {
		return 0, 0, err
	}
	if code := cmd.ProcessState.ExitCode(); code != c.exit {
		return 0, 0, fmt.Errorf("%s exited with %d, not %d: %s", cmd, code, c.exit, &stderr)
	}
	return wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

func (c command) wallTime(ctx context.Context, name string) contender {
	return contender{name, func() (time.Duration, error) {
		wall, _, err := c.run(ctx)
		return wall, err
	}}
}

func (c command) cpuTime(ctx context.Context, name string) contender {
	return contender{name, func() (time.Duration, error) {
		_, cpu, err := c.run(ctx)
		return cpu, err
	}}
}
