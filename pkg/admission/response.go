package admission

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// The most bytes in a denial, and in one line of it or one warning.
const (
	denialSize = 16_000
	lineSize   = 900
)

func respond(w http.ResponseWriter, response *admissionv1.AdmissionResponse) error {
	w.Header().Set("Content-Type", "application/json")
	return json.MarshalWrite(w, &admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: reviewVersion, Kind: reviewKind}, Response: response,
	}, jsontext.AllowInvalidUTF8(true))
}

func (o *outcome) response(req *request, warningsSize int) *admissionv1.AdmissionResponse {
	response := &admissionv1.AdmissionResponse{
		UID: req.UID, Allowed: o.Allowed(), AuditAnnotations: o.remarks(),
		Warnings: fit(o.findings(rule.Warn), o.notices, warningsSize),
	}
	if o.patch != nil {
		response.Patch, response.PatchType = o.patch, new(admissionv1.PatchTypeJSONPatch)
	}
	if !response.Allowed {
		// After a 422 or a 409, kubectl apply --force and Flux delete the job and create it again.
		response.Result = &metav1.Status{Status: metav1.StatusFailure, Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden, Message: o.denial(req)}
	}
	return response
}

// findings are those with the action. They stand together, as findings come worst first.
func (o *outcome) findings(action rule.Action) []rule.Finding {
	start := slices.IndexFunc(o.Findings, func(f rule.Finding) bool { return f.Action == action })
	if start < 0 {
		return nil
	}
	end := start
	for end < len(o.Findings) && o.Findings[end].Action == action {
		end++
	}
	return o.Findings[start:end]
}

func (o *outcome) denial(req *request) string {
	denied := o.findings(rule.Deny)
	count := "1 problem"
	if len(denied) > 1 {
		count = fmt.Sprintf("%d problems", len(denied))
	}
	message := fmt.Sprintf("%s %s has %s:\n* %s", req.Kind.Kind, redact.Quote(req.Name), count,
		strings.Join(fit(denied, nil, denialSize), "\n* "))
	if req.Operation == scaling && strings.Contains(message, api.AnnotationAcknowledge) {
		message += "\nScaling cannot carry an annotation: set it together with spec.taskManager.replicas on the resource itself."
	}
	if o.Contact != "" {
		message += "\n" + oneLine(o.Contact)
	}
	return defuse.Replace(message)
}

// Flux also deletes and recreates an object whose denial has one of these phrases.
// Our own words never do, but a custom rule's might.
var defuse = strings.NewReplacer("is immutable", "is unchangeable", "immutable field", "unchangeable field")

// fit returns the notices and as many findings as fit into size bytes, and a last line that counts the rest.
func fit(findings []rule.Finding, notices []string, size int) (lines []string) {
	const rest, restSize = "and %d more; flink-guard check lists them all", 60
	total := len(findings) + len(notices)
	for i := range total {
		var line string
		if i < len(notices) {
			line = oneLine(notices[i])
		} else {
			line = oneLine(findings[i-len(notices)].String())
		}
		if size -= len(line); size < restSize {
			return append(lines, fmt.Sprintf(rest, total-i))
		}
		lines = append(lines, line)
	}
	return lines
}

// oneLine makes text printable, because the API server drops a warning that is not. It shortens
// long text in the middle, which keeps the field at the start and the fix and rule at the end.
func oneLine(text string) string {
	const gap = " ... "
	text = redact.Printable(text)
	if len(text) <= lineSize {
		return text
	}
	half := (lineSize - len(gap)) / 2
	return strings.ToValidUTF8(text[:half]+gap+text[len(text)-half:], "")
}
