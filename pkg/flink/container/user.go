package container

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// Refusal is the container's user being kept from a file of the image. The zero value is none.
type Refusal struct {
	// Holds is Maybe if the process may run as another user than the spec and the image show.
	Holds truth.Value
	// Why is as in `the user 9999 may not read "/job.jar" (owner 0:0, mode 0600)`.
	Why string
}

// Unreadable says what keeps Flink from reading a file or a directory of the image.
func (c *Container) Unreadable(file string) Refusal {
	user, known := c.firstUser()
	if known && user.UID == 0 && c.Entrypoint.DropsRoot {
		user, known = c.Account("flink")
	}
	if !known || !c.Find(file).InImage {
		return Refusal{}
	}
	return c.refusal(user, file, dist.Read, "read")
}

// firstUser is the one that runs the entrypoint.
func (c *Container) firstUser() (user dist.User, known bool) {
	as, name := c.Pod.RunAs(), c.User
	if as.User != nil {
		name = strconv.FormatInt(*as.User, 10)
	}
	user, known = c.Account(name)
	user.Groups = append(user.Groups, as.Groups...)
	user.Overrides = user.UID == 0 && !dropsOverride(c.Pod.Main().SecurityContext)
	return user, known
}

// dropsOverride reports whether even root is bound by the permissions of files.
func dropsOverride(s *corev1.SecurityContext) bool {
	overrides := func(name corev1.Capability) bool {
		return strings.EqualFold(string(name), "ALL") || strings.Contains(strings.ToUpper(string(name)), "DAC_")
	}
	return s != nil && s.Capabilities != nil && (s.Privileged == nil || !*s.Privileged) &&
		slices.ContainsFunc(s.Capabilities.Drop, overrides) && !slices.ContainsFunc(s.Capabilities.Add, overrides)
}

// assignedUser is one that OpenShift gives a pod which names none.
var assignedUser = dist.User{UID: -1, Groups: []int64{0}}

func (c *Container) refusal(user dist.User, file string, access dist.Access, verb string) Refusal {
	barrier := c.Barrier(user, file, access)
	if barrier == "" {
		return Refusal{}
	}
	if access == dist.Read && barrier != c.Resolve(file) {
		verb = "enter"
	}
	owner := c.Owner(barrier)
	refusal := Refusal{truth.Yes, fmt.Sprintf("the user %d may not %s %s (owner %d:%d, mode %04o)", user.UID, verb, redact.Quote(barrier), owner.UID, owner.GID, owner.Mode)}
	if c.Script() != "" || (c.Pod.RunAs().User == nil && c.Barrier(assignedUser, file, access) == "") {
		refusal.Holds = truth.Maybe
	}
	return refusal
}

// MayBeRoot reports whether the kubelet would refuse the container for runAsNonRoot. It takes only a number as proof.
func (c *Container) MayBeRoot() bool {
	name, _, _ := strings.Cut(c.User, ":")
	uid, _ := strconv.Atoi(name)
	as := c.Pod.RunAs()
	return as.NonRoot && as.User == nil && uid == 0
}
