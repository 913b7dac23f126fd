package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/flink-guard/flink-guard/test/operator/bed"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

// SeedName is the name of the recording of a seed.
func SeedName(seed uint64) string { return fmt.Sprintf("seed-%04d", seed) }

// explorer makes random edits as a user might, and repairs what they break. It never looks at a verdict.
type explorer struct {
	*Run
	random *rand.Rand
	base   string
	last   scenario.Record // the last step with an outcome
	job    *object         // as stored
	// discarded is true from when a stateless job stops until it runs again.
	discarded bool
}

// Explore makes a random job, and then about as many edits as asked, unless the job dies beyond repair.
func Explore(ctx context.Context, b *bed.Bed, seed uint64, edits int) (_ scenario.Recording, err error) {
	r, err := New(ctx, b, SeedName(seed))
	if err != nil {
		return scenario.Recording{}, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	e := &explorer{Run: r, random: rand.New(rand.NewPCG(seed, 0))}
	e.base = pick(e, "application", "application", "sessionjob", "sessionjob", "bluegreen")
	steps, err := e.start().AllSteps()
	if err != nil {
		return r.Recording, err
	}
	err = e.take(ctx, steps...)
	for end := len(steps) + edits; err == nil && len(r.Recording.Records) < end && !e.broken(); {
		if err = e.move(ctx); err == nil && e.broken() {
			err = e.repair(ctx)
		}
	}
	if err == nil && !e.broken() && e.chance(40) {
		err = e.take(ctx, scenario.Step{Action: scenario.Action{Delete: pick(e, "Background", "Foreground")}})
	}
	return r.Recording, err
}

func (e *explorer) broken() bool {
	return e.last.Outcome == scenario.Dead || e.last.Outcome == scenario.NotApplied
}

func (e *explorer) stateless() bool { return isStateless(e.job) }

func isStateless(job *object) bool {
	mode := field(job, "job", "upgradeMode")
	return mode == "" || mode == "stateless"
}

func (e *explorer) take(ctx context.Context, steps ...scenario.Step) error {
	for _, step := range steps {
		mode, set := step.Job["upgradeMode"]
		staysStateless := e.job != nil && e.stateless() && (!set || mode == nil || mode == "stateless")
		if reverted := step.Patch != nil && step.Target == ""; reverted {
			staysStateless = staysStateless && isStateless(e.last.Old())
		}
		if staysStateless || e.discarded {
			step.Intended = "the job is stateless"
		}
		record, err := e.Do(ctx, step)
		if err != nil {
			return err
		}
		if record.Target == e.target && record.Stored != nil {
			e.job = record.Stored
		}
		e.last = record
		down := record.Outcome == scenario.Stopped || record.Outcome == scenario.Dead && !record.StillFailing
		e.discarded = down && (e.discarded || e.stateless())
	}
	return nil
}

// move takes a step or a few that belong together.
func (e *explorer) move(ctx context.Context) error {
	step := func(a scenario.Action) scenario.Step { return scenario.Step{Action: a} }
	edit := step(scenario.Action{Edit: e.edit()})
	running := e.last.Outcome != scenario.Stopped
	var steps []scenario.Step
	switch n := e.random.IntN(100); {
	case e.stateless() && n < 85: // It has little to show until it has state.
		edit.Job = merge(edit.Job, scenario.Fields{"upgradeMode": pick(e, "last-state", "savepoint")})
		steps = append(steps, edit)
	case !running:
		if n < 60 {
			edit.Job = merge(edit.Job, scenario.Fields{"state": "running"})
		}
		steps = append(steps, edit)
	case n < 8:
		steps = append(steps, step(scenario.Action{Edit: scenario.Edit{Job: scenario.Fields{"state": "suspended"}}}))
	case n < 16:
		edit.Job = merge(edit.Job, scenario.Fields{"state": "suspended"})
		steps = append(steps, edit)
	case n < 24 && e.periodic:
		edit.Spec = merge(edit.Spec, scenario.Fields{"restartNonce": e.random.IntN(1000) + 1000})
		steps = append(steps, step(scenario.Action{Event: "fail"}), edit)
	case n < 29 && e.base == "application":
		missing := step(scenario.Action{Edit: scenario.Edit{Spec: scenario.Fields{"image": "registry.example.com/orders:missing"}}})
		missing.Unseen, edit.Spec = "the registry", merge(edit.Spec, e.image())
		steps = append(steps, missing, edit)
	case n < 33:
		steps = append(steps, step(scenario.Action{Savepoint: "savepoint"}), e.redeploy("${savepoint}"))
	case n < 40 && e.base == "application":
		steps = append(steps, step(scenario.Action{Scale: pick(e, 1, 1, 2)}))
	case n < 52 && e.base == "sessionjob":
		steps = append(steps, step(scenario.Action{Target: "shared", Edit: e.clusterEdit()}))
	default:
		steps = append(steps, edit)
	}
	if err := e.take(ctx, steps...); err != nil {
		return err
	}
	// Harm can hide until the job is next submitted.
	hidden := e.last.Outcome == scenario.NotRestarted || e.last.Outcome == scenario.Stopped || e.last.Step.Target != ""
	if !e.broken() && hidden && e.chance(65) {
		return e.take(ctx, step(scenario.Action{Restart: true}))
	}
	return nil
}

func (e *explorer) redeploy(path string) scenario.Step {
	job := scenario.Fields{"initialSavepointPath": path, "savepointRedeployNonce": len(e.Recording.Records)}
	return scenario.Step{Action: scenario.Action{Edit: scenario.Edit{Job: job}}, Marks: scenario.Marks{Intended: "a redeploy"}}
}

// repair reverts the last edit and, if the job stays down, redeploys it from its newest snapshot.
func (e *explorer) repair(ctx context.Context) error {
	if old := e.last.Old(); old != nil && e.last.Sent != nil && !e.last.Step.Restart {
		sent, sentErr := json.Marshal(e.last.Sent.Object["spec"])
		before, beforeErr := json.Marshal(old.Object["spec"])
		patch, err := jsonpatch.CreateMergePatch(sent, before)
		var spec scenario.Fields
		if err := errors.Join(sentErr, beforeErr, err, json.Unmarshal(patch, &spec)); err != nil {
			return err
		}
		revert := scenario.Action{Target: e.last.Step.Target, Edit: scenario.Edit{Patch: scenario.Fields{"spec": spec}}}
		if err := e.take(ctx, scenario.Step{Action: revert}); err != nil {
			return err
		}
	}
	latest, _ := e.latestSnapshot()
	if e.last.Outcome != scenario.Dead || latest == "" || latest == field(e.job, "job", "initialSavepointPath") {
		return nil
	}
	return e.take(ctx, e.redeploy("${latest}"))
}
