package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// samples is how often in a run the memory is read.
const samples = 12

// watchMemory fuzzes for the given time, and prints a table of what gnaw and its worker hold on the way.
func (t target) watchMemory(store string, length time.Duration) error {
	// The first run builds, so that the second has no compiler among its children.
	if err := finish(t.command(store+"-warm", "1x")); err != nil {
		return err
	}
	// It has to outlast the last sample.
	cmd := t.command(store, (length + 5*time.Second).String())
	wait, err := start(cmd)
	if err != nil {
		return err
	}
	fmt.Println("| After | Worker's process | Worker, MB | gnaw, MB | Corpus files |\n|---|---|---|---|---|")
	began, pid := time.Now(), fmt.Sprint(cmd.Process.Pid)
	for i := range time.Duration(samples) {
		after := length * (i + 1) / samples
		time.Sleep(after - time.Since(began))
		worker := childOf(pid)
		fmt.Printf("| %v | %s | %d | %d | %d |\n", after, worker, peakMB(worker), peakMB(pid), len(corpusFiles(store)))
	}
	r, err := wait()
	fmt.Printf("\n%d inputs in all.\n\n", r.Executions)
	return err
}

// childOf returns the ID of a process that pid started, or "" if there is none just now.
func childOf(pid string) string {
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(text)) {
			return child
		}
	}
	return ""
}

// peakMB returns the most that a process has ever had resident. Its present size swings with each collection.
func peakMB(pid string) int {
	status, _ := os.ReadFile(filepath.Join("/proc", pid, "status"))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kB int
	_, _ = fmt.Sscan(line, &kB) // A process that has gone shows as 0.
	return kB >> 10
}
