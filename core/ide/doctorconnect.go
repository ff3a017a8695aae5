package ide

import (
	"kazma/core/config"
	"kazma/core/connect"
)

// checkConnections checks each agent that is installed or connected, and reports the screens that have crashed.
func checkConnections(settings config.Config) (findings []Finding) {
	setup, err := connect.NewSetup(settings)
	if err != nil {
		return []Finding{{"connect", warning, err.Error(), "Start Kazma by its path."}}
	}
	connected := false
	for _, status := range setup.Statuses() {
		connected = connected || status.Connected
		switch {
		case status.Problem != "":
			findings = append(findings, Finding{"connect", warning, status.Agent + ": " + status.Problem, status.Remedy})
		case status.Connected:
			findings = append(findings, Finding{"connect", OK, status.Agent + " is connected", ""})
		case status.Installed:
			findings = append(findings, Finding{"connect", OK, status.Agent + " is not connected; `kazma connect " + status.Agent + "` makes its edits cards", ""})
		}
	}
	screens, _ := ReadPresences(settings.DataDir) // the check of the store reports a folder that cannot be read
	reported := map[string]bool{}
	for _, screen := range screens {
		if covering, _ := screens.Covering(screen.Root); connected && covering.Crashed && !reported[screen.Root] {
			findings = append(findings, Finding{"connect", warning, "Kazma crashed in " + screen.Root + ", so the edits of connected agents are refused there", "Open Kazma there again."})
			reported[screen.Root] = true
		}
	}
	return findings
}
