#!/usr/bin/env bash
# Checks PATHS against the same paths in the base commit, and writes annotations and the job's summary.
set -euo pipefail

fail() {
	echo "::error::$*"
	exit 2
}

git rev-parse --git-dir >/dev/null 2>&1 || fail "Run actions/checkout before flink-guard."
if [[ -z $BASE ]]; then
	# The parent of a pull request's own last commit would leave its earlier commits unchecked.
	[[ $GITHUB_EVENT_NAME != pull_request* || ($GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA") ]] ||
		fail "The checkout is not the pull request's merge commit, so flink-guard needs the input base."
	# A shallow clone hides the parents from rev-parse, but not from cat-file.
	BASE=$(git cat-file commit HEAD | awk '!NF { body = 1 } !body && $1 == "parent" && !seen++ { print $2 }')
	[[ -n $BASE ]] || fail "The checkout has no parent to compare with."
fi
if ! base=$(git rev-parse --quiet --verify --end-of-options "$BASE^{commit}"); then
	git fetch --quiet --no-tags --depth 1 origin -- "$BASE" || fail "Cannot fetch the base commit. Give actions/checkout a fetch-depth that includes it."
	base=$(git rev-parse FETCH_HEAD)
fi

work=$(mktemp -d "$RUNNER_TEMP/flink-guard.XXXXXX")
trap 'rm -rf "$work"; git worktree prune' EXIT
git worktree add --quiet --detach "$work/base" "$base"
mkdir "$work/empty"

# The empty folder stands for a side that has none of the paths.
check=("$RUNNER_TEMP/flink-guard/flink-guard" check --old "$work/empty")
paths=()
while read -r path; do
	[[ -n $path ]] || continue
	[[ $path != /* && /$path/ != */../* ]] || fail "Each of paths must be relative, and inside the repository."
	[[ -e $path || -e $work/base/$path ]] || fail "One of paths is neither in the checkout nor in the base commit: $path"
	[[ ! -e $path ]] || paths+=("$path")
	[[ ! -e $work/base/$path ]] || check+=(--old "$work/base/$path")
done <<<"$PATHS"
[[ $PATHS == *[![:space:]]* ]] || fail "The input paths is empty."
[[ -z $POLICY ]] || check+=(--policy "$POLICY")
read -r -d '' -a args <<<"$ARGS" || true
check+=(${args[@]+"${args[@]}"})
paths+=("$work/empty")

status=0
"${check[@]}" --output github -- "${paths[@]}" >"$work/findings" || status=$?
plan=$("${check[@]}" --output markdown -- "${paths[@]}" 2>/dev/null) || true
echo "${plan//"$work/base/"/}" >>"$GITHUB_STEP_SUMMARY"

# GitHub shows an annotation in the diff only if its file is there. A deleted resource is found in the base commit, where
# its line means nothing. A finding in a file that the pull request leaves alone names the file in its text instead.
git diff --name-only -z "$base" HEAD | tr '\n\0' '?\n' | sed 's/%/%25/g; s/:/%3A/g; s/,/%2C/g' >"$work/changed"
BASE_DIR=$work/base/ awk '
	FILENAME ~ /changed$/ { changed[$0] = 1; next }
	match($0, /^::[a-z]+ file=[^,]*,(line=[0-9]+,)?(col=[0-9]+,)?/) {
		rest = substr($0, RLENGTH + 1); command = substr($0, 1, index($0, " "))
		file = substr($0, length(command) + 6); sub(/,.*/, "", file)
		if (deleted = index(file, ENVIRON["BASE_DIR"]) == 1) file = substr(file, length(ENVIRON["BASE_DIR"]) + 1)
		if (!(file in changed)) $0 = command rest " (in " file ")"
		else if (deleted) $0 = command "file=" file "," rest
	}
	{ print }' "$work/changed" "$work/findings"
exit "$status"
