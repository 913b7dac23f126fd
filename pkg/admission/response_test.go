package admission

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/sample"
)

func TestADenialListsEveryProblemAndKeepsWarningsApart(t *testing.T) {
	h := newHarness(t, "",
		finds("a-note", rule.Advice, "could be better"),
		finds("a-warning", rule.Readiness, "is risky"),
		finds("a-denial", rule.Invalid, "is wrong", "is also wrong"))

	response := ask(t, h.Validate, sample.Create(small()))

	assert.False(t, response.Allowed)
	assert.Equal(t, &metav1.Status{Status: "Failure", Code: 403, Reason: "Forbidden", Message: `FlinkDeployment "tracking" has 2 problems:
* spec.image: is wrong. Change it [a-denial]
* spec.image: is also wrong. Change it [a-denial]`}, response.Result)
	assert.Equal(t, []string{"spec.image: is risky. Change it [a-warning]"}, response.Warnings)
}

func TestAnswersStayWithinTheAPIServersLimitsHoweverManyFindingsThereAre(t *testing.T) {
	messages := slices.Repeat([]string{strings.Repeat("wrong ", 30)}, 5000)
	h := newHarness(t, "", finds("denials", rule.Invalid, messages...), finds("warnings", rule.Readiness, messages...))

	response := ask(t, h.Validate, sample.Create(small()))

	assert.LessOrEqual(t, len(strings.Join(response.Warnings, ""))+mutating.warningsSize, 4096)
	shown := len(response.Warnings) - 1
	assert.Greater(t, shown, 10)
	assert.Equal(t, "and "+strconv.Itoa(5000-shown)+" more; flink-guard check lists them all", response.Warnings[shown])
	assert.Less(t, len(response.Result.Message), 17_000)
	assert.Contains(t, response.Result.Message, "has 5000 problems:")
	assert.Regexp(t, `\n\* and \d+ more; .*$`, response.Result.Message)
	assert.Equal(t, map[string]string{"denied": "denials", "warned": "warnings"}, response.AuditAnnotations)
}

func TestAWarningIsOnePrintableLineThatKeepsItsFieldFixAndRule(t *testing.T) {
	for _, message := range []string{"two\nlines\tand \x1b[31mcolour\u0085", "not UTF-8: \xff", strings.Repeat("é€", 5000)} {
		warnings := ask(t, newHarness(t, "", finds("odd", rule.Readiness, message)).Validate, sample.Create(small())).Warnings
		require.Len(t, warnings, 1)
		assert.True(t, utf8.ValidString(warnings[0]))
		assert.False(t, strings.ContainsFunc(warnings[0], unicode.IsControl))
		assert.LessOrEqual(t, len(warnings[0]), lineSize)
		assert.Regexp(t, `^spec\.image: .*\. Change it \[odd]$`, warnings[0])
	}
}

func TestNoCustomMessageMakesFluxRecreateTheJob(t *testing.T) {
	h := newHarness(t, "", finds("custom", rule.Invalid, "the image is immutable", "an immutable field changed"))
	assert.NotContains(t, ask(t, h.Validate, sample.Create(small())).Result.Message, "immutable")
}

func TestADeniedScaleSaysWhereAnAcknowledgementGoes(t *testing.T) {
	o := outcome{}
	o.Findings = []rule.Finding{{Action: rule.Deny, Message: "loses state", Fix: "Add " + api.AnnotationAcknowledge}}
	assert.Contains(t, o.denial(&request{header: header{Operation: scaling}}), "Scaling cannot carry an annotation")
	assert.NotContains(t, o.denial(&request{}), "Scaling")
}
