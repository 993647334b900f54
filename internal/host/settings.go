package host

import "github.com/hookproof/hookproof/internal/disk/jsondoc"

// Settings is what a host's files of settings hold that bears on hooks, beside the hooks themselves.
type Settings struct {
	Switches []Switch
	// Environment is the object that gives hooks further variables.
	Environment string
	// Enabled is the object that maps the ids of plugins, NAME@MARKETPLACE, to true or to {"enabled": true}.
	Enabled string
	// Installed is the file in the profile that says where each of those lies. Without one, it lies in Cache.
	Installed string
	Cache     string // in the profile, above MARKETPLACE/NAME/VERSION
	// State is a member of "hooks" that is no event.
	State string
	// Trust, if set, says what the user's settings make of an entry of a project's or the user's file. Paths are the
	// spellings of that file.
	Trust func(user *jsondoc.Node, paths []string, entry *jsondoc.Node) Trust
	// TrustsFolder, if set, reports whether they let the host read a folder's own files.
	TrustsFolder func(user *jsondoc.Node, folder string) bool
	// HowToTrust is the advice for what is not trusted.
	HowToTrust string
}

// Switch is a setting that turns hooks off. Of several files that have it, the first of Host.Files counts.
type Switch struct {
	Path        []string
	Off         bool // the value that turns them off
	OnlyManaged bool // it counts only in a file of the machine's
	// All says that it stops the machine's hooks too, provided that it stands in a file of the machine's.
	All bool
}

// Trust is whether the user has let a host run a hook.
type Trust int

// The states of trust.
const (
	Trusted    Trust = iota // or nothing else is known
	Untrusted               // it was never reviewed
	TrustStale              // it was changed or moved since
	Disabled                // the user has switched it off
)
