package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"kazma/core/ide/idetest"
	"kazma/gitread/waittest"
)

// soakMarker returns a variable that every process of one soak inherits.
func soakMarker(d driver) string { return "SOAK_OF=" + d.data }

// checkNothingIsLeft opens and quits a screen on each workspace, and then looks for what the kills have left behind.
func checkNothingIsLeft(workspaces ...driver) {
	for _, d := range workspaces {
		d.openScreen().Sees("No cards waiting").Press("ctrl+q").ExitCode()
		for name := range idetest.Tree(d.T, d.Path) {
			if base := filepath.Base(name); strings.HasPrefix(base, ".") && base != ".gitignore" {
				d.T.Errorf("the temporary file %s is left", name)
			}
		}
	}
	d := workspaces[0]
	// A killed screen leaves a watcher that restores the terminal, and then ends.
	waittest.Poll(30*time.Second, func() bool { return len(processesOf(d)) == 0 })
	checkNoMountIsLeft(d)
	for _, pid := range processesOf(d) {
		d.T.Errorf("the process %d is left: %s", pid, commandLineOf(pid))
	}
	for _, folder := range []string{"leases", "screens", "sandboxes"} {
		entries, _ := os.ReadDir(filepath.Join(d.data, folder)) // it need not exist
		for _, entry := range entries {
			if entry.Name() != "inside" { // this empty file serves every sandbox
				d.T.Errorf("%s/%s is left in the data folder", folder, entry.Name())
			}
		}
	}
	checkNoRowIsLeft(d)
}

// processesOf returns the processes that have a soak's marker.
func processesOf(d driver) (pids []int) {
	entries, err := os.ReadDir("/proc")
	d.Check(err)
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		environment, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "environ")) // it may have ended, or be another user's
		if err == nil && slices.Contains(strings.Split(string(environment), "\x00"), soakMarker(d)) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// endProcessesOf kills what a soak has started, so that a failure leaves nothing running.
func endProcessesOf(d driver) {
	for _, pid := range processesOf(d) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have just ended
	}
}

// checkNoMountIsLeft looks in this process's mount namespace, and in that of each process that is left.
func checkNoMountIsLeft(d driver) {
	for _, pid := range append(processesOf(d), os.Getpid()) {
		mounts, _ := os.ReadFile(fmt.Sprintf("/proc/%d/mountinfo", pid)) // it may have ended
		for mount := range strings.Lines(string(mounts)) {
			if strings.Contains(mount, d.data) || strings.Contains(mount, d.Path) {
				d.T.Errorf("the process %d has the mount %s", pid, mount)
			}
		}
	}
}

func checkNoRowIsLeft(d driver) {
	db, err := sql.Open("sqlite", filepath.Join(d.data, "kazma.db"))
	d.Check(err)
	defer db.Close()
	for what, query := range map[string]string{
		"pins":               `SELECT owner AS name FROM baselines`,
		"sandboxes":          `SELECT name FROM sandboxes`,
		"users of sandboxes": `SELECT tree AS name FROM sandbox_users`,
		"open cards":         `SELECT id AS name FROM cards WHERE status IN ('pending', 'applying', 'running')`,
		// A failed card is opened again if its agent writes the edit late.
		"cards that ended twice": `SELECT card AS name FROM log WHERE card > 0 GROUP BY card
			HAVING sum(action IN ('applied', 'rejected', 'withdrawn', 'failed', 'interrupted')) > 1 + sum(action = 'written late')`,
		"faults in the database": `SELECT integrity_check AS name FROM pragma_integrity_check WHERE name != 'ok'`,
	} {
		var found string
		d.Check(db.QueryRow(`SELECT coalesce(group_concat(name), '') FROM (` + query + `)`).Scan(&found))
		if found != "" {
			d.T.Errorf("there are %s: %s", what, found)
		}
	}
}
