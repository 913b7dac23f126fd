package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// A session cluster answers for its jobs in two ways. An inherited rule judges what its update does to the state of
// each. And any rule that could deny a job's spec binds the cluster too, as the job is not judged again when its
// cluster comes later or changes: going from 50 slots to 1 takes a job from 8 TaskManagers to 400.

// jobFinding is a finding as it would be worded for the session job itself.
type jobFinding struct {
	rule.Finding
	job api.Ref
}

func inherits(c check, cluster *rule.Subject) bool {
	return c.Inherited && cluster.Operation == rule.Update
}

// binds reports whether the subject, a session cluster, must not make its jobs break a rule.
func (e *evaluation) binds(c check) bool {
	return c.action == rule.Deny && c.When == rule.AnySpec && c.Needs == 0 && (c.On == 0 || c.On&workload.SessionJob != 0) && e.affectsJobs()
}

func (e *evaluation) affectsJobs() bool {
	if s := e.subject; e.jobsAffected == nil {
		written := s.Operation == rule.Create || s.Operation == rule.Update
		e.jobsAffected = new(written && (s.Change.Old == nil || !s.HostsLike(s.Change.Old)))
	}
	return *e.jobsAffected
}

// forJobs gives a rule's findings for the jobs of a session cluster, but for those that repeat the cluster's own.
func (e *evaluation) forJobs(c check, s *rule.Subject, own []rule.Finding) (findings []rule.Finding) {
	for _, f := range e.jobFindings(c, s) {
		if slices.ContainsFunc(own, func(o rule.Finding) bool { return o.Message == f.Message && o.Badness == f.Badness }) {
			continue
		}
		f.Message = "for session job " + redact.Quote(f.job.Name) + ", " + f.Message
		f.Identity += "|" + f.job.Name
		f.RestsOn = append(f.RestsOn, f.job)
		findings = append(findings, f.Finding)
	}
	return findings
}

func (e *evaluation) jobFindings(c check, s *rule.Subject) []jobFinding {
	if s != e.subject { // the ratchet is looking back, for this rule alone
		return e.judgeJobs(s, c)[c.Rule]
	}
	// Working out a job costs more than judging it, so all rules share one pass over the jobs.
	if e.inherited == nil {
		var checks []check
		for _, c := range e.guard.checks[e.settings.Profile] {
			if c = c.under(e.settings, e.request.WholeCommit); (inherits(c, s) || e.binds(c)) && c.RunsFor(s) && e.wanted(c.action) {
				checks = append(checks, c)
			}
		}
		e.inherited = e.judgeJobs(s, checks...)
	}
	return e.inherited[c.Rule]
}

func (e *evaluation) judgeJobs(cluster *rule.Subject, checks ...check) map[*rule.Rule][]jobFinding {
	findings := map[*rule.Rule][]jobFinding{}
	for _, job := range cluster.SessionJobs() {
		if !rule.Hostable(job) {
			continue
		}
		var hosted *rule.Subject
		for _, c := range checks {
			inherited := inherits(c, cluster) && job.Spec.Job.UpgradeMode.Stateful()
			if !inherited && (job.Unapplied || !e.binds(c)) {
				continue
			}
			if hosted == nil {
				hosted = e.host(cluster, job)
			}
			found := e.runOne(c, hosted)
			if !inherited && len(found) > 0 {
				found = e.broughtBy(cluster, c, hosted, found)
			}
			for _, f := range found {
				findings[c.Rule] = append(findings[c.Rule], jobFinding{f, job.Ref()})
			}
		}
	}
	return findings
}

// host gives a job its own limits, which an exemption may have raised.
func (e *evaluation) host(cluster *rule.Subject, job *api.Resource) *rule.Subject {
	if job.Cut() && e.affectsJobs() {
		job = cmp.Or(wholeJob(cluster, job), job)
	}
	hosted := cluster.Hosted(job)
	hosted.Sent = nil
	hosted.Limits, _ = e.guard.policy.RaisedLimits(job.Ref(), e.request.Now, e.settings)
	return hosted
}

// broughtBy keeps the denials of a job that are its cluster's doing.
func (e *evaluation) broughtBy(cluster *rule.Subject, c check, job *rule.Subject, findings []rule.Finding) []rule.Finding {
	findings = slices.DeleteFunc(findings, func(f rule.Finding) bool { return !f.Denies() })
	if _, exempt := e.guard.policy.Exemption(job.Resource.Ref(), e.request.Now, c.name); exempt || len(findings) == 0 {
		return nil
	}
	before := job.Change.Old
	if before == nil {
		before = job.Unhosted()
	}
	findings = slices.DeleteFunc(findings, among(e.runOne(c, job.With(upgrade.Plan(nil, before)))))
	// A policy's own rule may read any field, and a summary has few.
	if len(findings) > 0 && c.Class == rule.Custom && cluster == e.subject && job.Spec.Source() == nil {
		whole := wholeJob(cluster, job.Resource)
		if whole == nil {
			return nil // the look-up is reported
		}
		job = e.host(cluster, whole)
		return e.broughtBy(cluster, c, job, e.runOne(c, job))
	}
	for i := range findings {
		// The place and the edits must be the cluster's.
		if f := &findings[i]; !strings.HasSuffix(f.Field.Path, ".flinkConfiguration") {
			f.Field = api.Field{Path: "spec"}
		}
		findings[i].Edits = nil
	}
	return findings
}

// wholeJob is nil if no more than a summary can be read.
func wholeJob(cluster *rule.Subject, summary *api.Resource) *api.Resource {
	whole, _ := workload.GetWhole(cluster.Evidence, summary.Ref())
	if whole == nil || whole.Spec == nil || whole.Spec.Source() == nil || !rule.Hostable(whole) {
		return nil
	}
	return whole
}
