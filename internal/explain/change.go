package explain

import (
	"github.com/flink-guard/flink-guard/pkg/flink"
)

func (p *page) rollout() {
	if p.change.Old == nil {
		p.heading("If created")
		if p.Is(flink.Jobs) {
			p.row("Starts from", "%s", p.start())
		} else {
			p.row("Effect", "the cluster starts, without jobs")
		}
		return
	}
	p.heading("This change")
	effect := p.change.Effect()
	p.row("Effect", "%s", p.effect(effect))
	switch {
	case !p.Is(flink.Jobs):
	case p.Spec.Job.Suspended():
		p.row("Resumes from", "%s", p.start())
	case effect == flink.Restart:
		p.row("Starts from", "%s", p.start())
	}
	if pin, assumed := p.step.AssumedPin(); assumed {
		p.row("Assuming", "the live job was given max parallelism %s when it was created; --cluster can tell", pin)
	}
}

func (p *page) effect(effect flink.Effect) string {
	wasSuspended, suspended := p.change.Old.Spec.Job.Suspended(), p.Spec.Job.Suspended()
	switch {
	case wasSuspended && suspended:
		return "no restart: the job stays suspended"
	case suspended:
		return "the job is suspended"
	case wasSuspended:
		return "the job resumes"
	case effect == flink.Nothing:
		return "no restart"
	case effect == flink.RescaleInPlace:
		return "rescales in place, with no new deployment"
	case p.Is(flink.SessionCluster):
		return "the cluster restarts, and every job on it"
	case p.Resource.Kind == flink.KindBlueGreen:
		return "the job restarts as a second deployment, which then replaces the first"
	}
	return "the job restarts"
}

func (p *page) start() string {
	switch start := p.change.Start(); {
	case start == flink.StartFromPath:
		return start.String() + ", " + flink.Quote(p.Spec.Job.InitialSavepointPath)
	case start == flink.StartEmpty && p.change.Old != nil && p.change.Old.Stateful():
		return start.String() + ": the state that it has now is lost"
	default:
		return start.String()
	}
}
