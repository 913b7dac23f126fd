package scenario

// LoadRehearsal reads the scenarios that run with rehearsals on. They have no recordings, as a replay runs no pods.
func LoadRehearsal() ([]Scenario, error) { return load("rehearsal") }
