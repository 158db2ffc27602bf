package wait

import (
	"regexp"
	"strings"
)

// Operators share no schema for their status, but they do share a vocabulary.
// The patterns here read a text as [words] gives it. A word that none of them
// knows says nothing, so it holds no object back.

const (
	goodWords = `ready available healthy valid validated reconciled synced synchronized accepted admitted programmed
		established offered installed deployed provisioned initialized configured applied bound reachable connected
		success successful succeeded complete completed`
	busyWords = `unknown pending waiting queued submitted scheduling preparing starting launching creating building
		allocating provisioning bootstrapping init initializing initialising installing deploying applying configuring
		reconfiguring issuing verifying validating connecting activating progressing inprogress processing reconciling
		syncing updating upgrading downgrading rolling promoting replacing modifying scaling resizing expanding
		rebalancing migrating importing cloning downloading uploading restoring recovering remediating restarting
		resuming retrying draining pausing suspending finalizing finalising stopping deleting terminating`
	failureWords = `err error errors errored failed failure failures failing fatal aborted exceeded timeout`
	brokenWords  = failureWords + ` bad invalid rejected denied forbidden unauthorized unable cannot conflict conflicted
		degraded unhealthy unavailable unreachable unready notready unrecoverable unschedulable misconfigured broken
		crash crashed faulted critical terminal stalled blocked expired canceled cancelled missing lost offline
		disconnected partially warning`
)

func anyOf(list string) string { return `\b(` + strings.Join(strings.Fields(list), "|") + `)\b` }

var (
	goodPattern    = regexp.MustCompile(anyOf(goodWords) + `$|up to date$|^resolved refs$|^valid |^as expected$`)
	busyPattern    = regexp.MustCompile(anyOf(busyWords) + `|^new$|in progress|setting up|out of sync`)
	failurePattern = regexp.MustCompile(anyOf(failureWords))
	brokenPattern  = regexp.MustCompile(anyOf(brokenWords) + `|^(red|down)$|timed out|action required|\bnot ` + anyOf(goodWords+" found running allowed"))
	// atRest finds work that is over or only possible, as in ScalingCompleted and ScalingActive.
	atRest = regexp.MustCompile(`ing (\w+ )?` + anyOf(`complete completed succeeded successful finished done active enabled allowed limited`) + `$`)
	// denial finds the words that say nothing after all, as in NoErrors or NotConfigured.
	denial = regexp.MustCompile(`\b(no|not|without) ` + anyOf(brokenWords+" "+busyWords+" configured"))
	// switchedOff finds the reason for which an optional part is not there.
	switchedOff = regexp.MustCompile(anyOf(`disabled skipped`) + `|\bnot ` + anyOf(`enabled configured required requested needed applicable`))
	// aside finds a name that is about the past or gives advice, and is not about the object as it is.
	aside = regexp.MustCompile(`^` + anyOf(`last previous`) + `|` + anyOf(`history warning warnings`))
	// newsOfUpdates finds a condition such as UpdateAvailable, which is false when all is well.
	newsOfUpdates = regexp.MustCompile(`\b(update|upgrad|new)`)

	wordStart = regexp.MustCompile(`[A-Z]?[a-z]+`)
	letters   = regexp.MustCompile(`[a-z]+`)
)

// words writes UpdateFailed, UPDATE_FAILED and "Update failed." alike, as "update failed".
func words(text string) string {
	spaced := strings.ToLower(wordStart.ReplaceAllString(text, " $0"))
	return strings.Join(letters.FindAllString(spaced, -1), " ")
}

// affirmed is [words] without those that the text denies.
func affirmed(text string) string { return denial.ReplaceAllString(words(text), "") }

func isBroken(text string) bool { return brokenPattern.MatchString(affirmed(text)) }

func isBusy(text string) bool {
	return busyPattern.MatchString(affirmed(text)) && !atRest.MatchString(words(text))
}

func isGood(text string) bool { return goodPattern.MatchString(affirmed(text)) && !isBroken(text) }
