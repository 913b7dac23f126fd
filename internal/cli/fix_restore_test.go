package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Real snapshots. All but unlike have the same operators.
const (
	tiny    = "1.20.1-canonical-hashmap"
	larger  = "1.20.1-changelog-memory"
	unlike  = "1.20.1-sql"
	mixed   = "1.18.1-native-rocksdb" // its operators differ in their max parallelism
	lacking = "1.20.1-full-rocksdb"   // it needs 16 more files
)

// stored is a snapshot, written at an hour of one day. In its path, A, B and C stand for job ids.
type stored struct {
	path, name string
	hour       float64
}

var (
	jobIDs = strings.NewReplacer(
		"/A/", "/"+strings.Repeat("a", 32)+"/", "/B/", "/"+strings.Repeat("b", 32)+"/", "/C/", "/"+strings.Repeat("c", 32)+"/",
		"-A-", "-aaaaaa-", "-B-", "-bbbbbb-", "-C-", "-cccccc-")
	theDay = time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)
)

// volume is a folder that stands for the jobs' storage.
func volume(t *testing.T, all ...stored) string {
	root := t.TempDir()
	for _, s := range all {
		file := filepath.Join(root, jobIDs.Replace(s.path), "_metadata")
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
		require.NoError(t, os.WriteFile(file, []byte(mustRead(filepath.Join(snapshots, s.name, "_metadata"))), 0o600))
		require.NoError(t, os.Chtimes(file, time.Time{}, theDay.Add(time.Duration(s.hour*float64(time.Hour)))))
	}
	return root
}

// jobIn has its checkpoints in DIR/c and its savepoints in DIR/s, where ROOT stands for the volume.
func jobIn(name, dir string, more ...string) string {
	text := edited(orders, "name: orders", "name: "+name, "s3://state/orders/checkpoints", "file://ROOT/"+dir+"/c", "s3://state/orders/savepoints", "file://ROOT/"+dir+"/s")
	return text + strings.Join(more, "") + "---\n"
}

func startsFrom(path string) string {
	return "    initialSavepointPath: file://ROOT/" + jobIDs.Replace(path) + "\n"
}

func hadID(letter string) string {
	return fmt.Sprintf("status: {jobStatus: {jobId: %s}, reconciliationStatus: {lastStableSpec: '{}'}}\n", strings.Repeat(letter, 32))
}

func TestRestoreTakesOnlyWhatIsSurelyTheJobs(t *testing.T) {
	twins := []stored{{"all/c/A/chk-7", tiny, 9}, {"all/c/B/chk-8", tiny, 9.001}}
	ownSavepoints := func(name string) string { return edited(jobIn(name, name), "ROOT/"+name+"/s", "ROOT/all/s") }
	for name, c := range map[string]struct {
		stored      []stored
		jobs, flags string
		// want has each job's path, or "" for no answer.
		want []string
		says string
	}{
		"a directory with its name": {
			stored: []stored{{"a/s/savepoint-A-1", tiny, 1}, {"a/c/B/chk-9", tiny, 2}, {"a/c/B/chk-10", tiny, 3}}, jobs: jobIn("a", "a"), want: []string{"a/c/B/chk-10"},
		},
		"a savepoint that it stopped with": {
			stored: []stored{{"a/c/A/chk-9", tiny, 2}, {"a/s/savepoint-A-1", tiny, 2}}, jobs: jobIn("a", "a"), want: []string{"a/s/savepoint-A-1"},
		},
		"a bucket that was copied in the order of its names": {
			stored: []stored{{"a/c/A/chk-10", tiny, 1}, {"a/c/A/chk-9", tiny, 2}}, jobs: jobIn("a", "a"), want: []string{"a/c/A/chk-10"},
		},
		"no folders for job ids": {stored: []stored{{"a/c/chk-90", tiny, 1}, {"a/c/chk-2", tiny, 2}}, jobs: jobIn("a", "a"), want: []string{"a/c/chk-2"}},
		"a stale path": {
			stored: []stored{{"a/s/savepoint-A-1", tiny, 1}, {"a/c/B/chk-9", tiny, 2}}, jobs: jobIn("a", "a", startsFrom("a/s/savepoint-A-1")), want: []string{"a/c/B/chk-9"},
		},
		"a newer path from elsewhere": {
			stored: []stored{{"a/c/A/chk-9", tiny, 1}, {"rewritten", tiny, 2}}, jobs: jobIn("a", "a", startsFrom("rewritten")), want: []string{"rewritten"},
		},
		"nothing on this machine": {jobs: jobIn("a", "a"), want: []string{""}, says: "not on this machine"},

		"the history of one job":     {stored: []stored{{"x/c/A/chk-7", tiny, 1}, {"x/c/B/chk-90", tiny, 2}}, jobs: jobIn("a", "x"), want: []string{"x/c/B/chk-90"}},
		"two that ran side by side":  {stored: twins, jobs: jobIn("a", "all"), want: []string{""}, says: "may be from several jobs"},
		"two with other operators":   {stored: []stored{{"x/c/A/chk-7", tiny, 1}, {"x/c/B/chk-90", unlike, 2}}, jobs: jobIn("a", "x"), want: []string{""}},
		"two with counts of its own": {stored: []stored{{"x/c/A/chk-90", tiny, 1}, {"x/c/B/chk-7", tiny, 2}}, jobs: jobIn("a", "x"), want: []string{""}},
		"a file that cannot be read": {stored: twins[:1], jobs: jobIn("a", "all") + "a: [", want: []string{""}, says: "is not in sight may share"},

		"two jobs in one directory": {stored: twins, jobs: jobIn("a", "all") + jobIn("b", "all"), want: []string{"", ""}, says: strings.Repeat("b", 32)},
		"one of them has its name":  {stored: twins[:1], jobs: jobIn("all", "all") + jobIn("b", "all"), want: []string{"", ""}},
		"the other is stateless":    {stored: twins[:1], jobs: jobIn("all", "all") + edited(jobIn("b", "all"), "last-state", "stateless"), want: []string{""}},
		"a backup tells them apart": {stored: twins, jobs: jobIn("a", "all", hadID("a")) + jobIn("b", "all", hadID("b")), want: []string{"all/c/A/chk-7", "all/c/B/chk-8"}},
		"two claim one id":          {stored: twins[:1], jobs: jobIn("a", "all", hadID("a")) + jobIn("b", "all", hadID("a")), want: []string{"", ""}},
		"the user has chosen": {
			stored: twins, jobs: jobIn("a", "all", startsFrom("all/c/A/chk-7")) + jobIn("b", "all", startsFrom("all/c/B/chk-8")), want: []string{"all/c/A/chk-7", "all/c/B/chk-8"},
		},
		"one was upgraded since the backup": {
			stored: append([]stored{{"all/c/C/chk-9", tiny, 10}}, twins...), jobs: jobIn("a", "all", hadID("a")) + jobIn("b", "all", hadID("b")), want: []string{"", ""},
		},
		"a job with other operators was": {
			stored: []stored{twins[0], {"all/c/C/chk-9", unlike, 10}}, jobs: jobIn("a", "all", hadID("a")) + jobIn("b", "all", hadID("b")), want: []string{"all/c/A/chk-7", ""},
		},
		"an old backup of a directory with its name": {
			stored: []stored{{"a/c/A/chk-7", tiny, 1}, {"a/c/B/chk-9", tiny, 2}}, jobs: jobIn("a", "a", hadID("a")), want: []string{"a/c/B/chk-9"},
		},
		"only the savepoint dir is shared": {
			stored: []stored{{"a/c/A/chk-7", tiny, 1}, {"b/c/B/chk-7", tiny, 1}, {"all/s/savepoint-B-1", tiny, 2}},
			jobs:   ownSavepoints("a") + ownSavepoints("b"), want: []string{"a/c/A/chk-7", "all/s/savepoint-B-1"},
		},
		"and has a savepoint of nobody's": {
			stored: []stored{{"a/c/A/chk-7", tiny, 1}, {"b/c/B/chk-7", tiny, 3}, {"all/s/savepoint-C-1", tiny, 2}},
			jobs:   ownSavepoints("a") + ownSavepoints("b"), want: []string{"", "b/c/B/chk-7"},
		},

		"the newest lacks files": {
			stored: []stored{{"a/c/A/chk-7", tiny, 1}, {"a/c/A/chk-8", lacking, 2.5}}, jobs: jobIn("a", "a"), want: []string{"a/c/A/chk-7"}, says: "rewinds it by 1h 30min",
		},
		"none is whole": {stored: []stored{{"a/c/A/chk-8", lacking, 2}}, jobs: jobIn("a", "a"), want: []string{""}, says: "(16 of 16)"},
		"a fresh start": {
			stored: []stored{{"a/c/A/chk-900", larger, 1}, {"a/c/B/chk-3", tiny, 2}}, jobs: jobIn("a", "a"), want: []string{"a/c/B/chk-3"}, says: "pass --before 2027-01-02T01:00:01Z",
		},
		"before it": {
			stored: []stored{{"a/c/A/chk-900", larger, 1}, {"a/c/B/chk-3", tiny, 2}}, jobs: jobIn("a", "a"), flags: "--before 2027-01-02T02:00:01+01:00",
			want: []string{"a/c/A/chk-900"}, says: "newer-state: restored from before 2027-01-02T01:00:01Z",
		},
		"before all":    {stored: twins[:1], jobs: jobIn("all", "all"), flags: "--before 2027-01-02", want: []string{""}, says: "its oldest snapshot is of 2027-01-02T09:00:00Z"},
		"too wide":      {stored: twins[:1], jobs: edited(jobIn("all", "all"), "parallelism: 10", "parallelism: 200"), want: []string{""}, says: "lower it to 128"},
		"another's key": {stored: twins[:1], jobs: edited(jobIn("all", "all"), haLine, haLine+"    execution.state-recovery.path: file://ROOT/sp\n"), want: []string{""}, says: "remove execution.state-recovery.path"},
	} {
		t.Run(name, func(t *testing.T) {
			root := volume(t, c.stored...)
			before := strings.ReplaceAll(c.jobs, "ROOT", root)
			got := files{"jobs.yaml": before}.run(t, "fix --restore -o json jobs.yaml "+c.flags)

			var out struct {
				Jobs []struct {
					Path string `json:"initialSavepointPath"`
				} `json:"jobs"`
			}
			require.NoError(t, json.Unmarshal([]byte(got.stdout), &out), got.stderr)
			require.Len(t, out.Jobs, len(c.want))
			answered := 0
			for i, want := range c.want {
				if want != "" {
					want, answered = "file://"+root+"/"+jobIDs.Replace(want), answered+1
					assert.Contains(t, mustRead("jobs.yaml"), "initialSavepointPath: "+want+"\n")
				}
				assert.Equal(t, want, out.Jobs[i].Path, got.stdout)
			}
			assert.Contains(t, got.stdout, c.says)
			assert.Equal(t, answered == len(c.want), got.code == 0)
			if answered == 0 {
				assert.Equal(t, before, mustRead("jobs.yaml"))
			} else if answered == len(c.want) { // preflight agrees
				assert.NotContains(t, run(t, "", "preflight --no-image -o json jobs.yaml").rules(t, "deny"), "newer-state")
			}
		})
	}
}

func TestRestoreWritesWhatTheStateNeeds(t *testing.T) {
	const path = "file://ROOT/a/c/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/chk-7"
	const pathLine, fits = "    initialSavepointPath: " + path + "\n", "    pipeline.max-parallelism: \"128\"\n"
	job := jobIn("a", "a")
	restored := edited(job, "  job:\n", "  job:\n"+pathLine, configLine, configLine+fits)
	oneLine := func(text, first string) string {
		head, _, _ := strings.Cut(text, "  job:\n")
		return head + "  job: {" + first + "jarURI: \"local:///o.jar\", parallelism: 2, upgradeMode: savepoint}\n"
	}
	nested := func(n int) string {
		return fmt.Sprintf("%s    pipeline:\n      max-parallelism: %v # why\n", configLine, n)
	}
	for name, c := range map[string]struct{ snapshot, before, flags, after string }{
		"a new job":       {tiny, job, "", restored},
		"a second time":   {tiny, restored, "", restored},
		"blue/green":      {tiny, asBlueGreen(strings.TrimSuffix(job, "---\n")), "", asBlueGreen(strings.TrimSuffix(restored, "---\n"))},
		"one that exists": {tiny, job, "--old old.yaml", edited(restored, pathLine, pathLine+"    savepointRedeployNonce: 5\n")},
		"old values": {
			tiny, edited(restored, path, `"<path>"`, `"128"`, "720", "  job:\n", "  job:\n    savepointRedeployNonce: 4\n"), "--old old.yaml",
			edited(restored, "  job:\n", "  job:\n    savepointRedeployNonce: 5\n"),
		},
		"no value":      {tiny, edited(restored, " "+path, ""), "", restored},
		"a nested key":  {tiny, edited(restored, configLine+fits, nested(720)), "", edited(restored, configLine+fits, nested(128), "128 #", `"128" #`)},
		"one line":      {tiny, oneLine(job, ""), "", oneLine(restored, `"initialSavepointPath": "`+path+`", `)},
		"no value fits": {mixed, restored, "", edited(restored, fits, "")},
	} {
		t.Run(name, func(t *testing.T) {
			rooted := strings.NewReplacer("ROOT", volume(t, stored{"a/c/A/chk-7", c.snapshot, 1})).Replace
			old := edited(job, "  job:\n", "  job:\n    savepointRedeployNonce: 4\n")
			got := files{"-": rooted(c.before), "old.yaml": rooted(old)}.run(t, "fix --restore - "+c.flags)
			assert.Zero(t, got.code, got.stderr)
			assert.Equal(t, rooted(c.after), got.stdout)
		})
	}
}

func TestRestoreShowsADiffAndItsCandidates(t *testing.T) {
	root := volume(t, stored{"a/c/A/chk-7", tiny, 1}, stored{"all/c/B/chk-7", tiny, 2}, stored{"all/c/C/chk-8", larger, 2})
	before := strings.ReplaceAll(jobIn("a", "a", startsFrom("gone"))+jobIn("b", "all")+jobIn("c", "all"), "ROOT", root)
	got := files{"jobs.yaml": before}.run(t, "fix --restore --diff jobs.yaml")

	assert.Equal(t, 1, got.code)
	assert.Equal(t, before, mustRead("jobs.yaml"))
	assertGolden(t, "restore.txt", strings.ReplaceAll(got.stdout+got.stderr, root, "/data"))
}

func TestRestoreRefusesFlagsThatMakeNoSense(t *testing.T) {
	for flags, want := range map[string]string{
		"--new --before 2027-01-02": "--before has no effect without --restore", "--restore --keys": "cannot go with --restore",
		"--restore --before noon": "write a time such as", "--restore -o yaml": "text or json",
	} {
		got := run(t, orders, "fix - "+flags)
		assert.Equal(t, 2, got.code)
		assert.Contains(t, got.stderr, want)
	}
}

func TestStateListsTheSnapshotsBelowAFolder(t *testing.T) {
	root := volume(t, stored{"shared/c/A/chk-7", larger, 2}, stored{"shared/c/A/chk-8", lacking, 3}, stored{"shared/s/savepoint-A-1", tiny, 1},
		stored{"shared/s/savepoint-B-1", tiny, 0.5}, stored{"copy", tiny, 0}, stored{"shared/c/A/shared/not-a-snapshot", tiny, 4})
	require.NoError(t, os.Mkdir(filepath.Join(root, jobIDs.Replace("shared/c/A/chk-9")), 0o700))
	t.Chdir(root)
	text, asJSON := run(t, "", "state ."), run(t, "", "state -o json shared/c")
	assert.Zero(t, text.code+asJSON.code)
	assertGolden(t, "state-list.txt", text.stdout+asJSON.stdout)
}
