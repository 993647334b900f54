package install

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/install/place"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// site is one install in its place.
type site struct {
	place place.Place
	*record.Install
}

// flags returns what an advised command needs to mean this install, and no other.
func (s site) flags() advice.Target { return s.Narrow(s.place.Flags(), s.place.Installs()) }

// sites reads the installs that the command covers.
func (c *command) sites() []site {
	var sites []site
	for _, where := range c.places {
		for _, found := range where.Installs() {
			if c.request.Name == "" || found.Name == c.request.Name {
				sites = append(sites, site{where, found})
			}
		}
	}
	return sites
}

// begin undoes what killed runs have left, so that the installs that are read next are whole.
// In a profile that was moved, nothing is touched until the user has accepted that.
func (c *command) begin(concerned []site) (err error) {
	for _, s := range concerned {
		if err := c.setting.CheckBinding(s.Install); err != nil {
			return err
		}
	}
	c.writer, err = change.Begin(c.reader.Ctx, c.machine.Engine, c.request.Profile, c.request.DryRun, c.targets()...)
	return err
}

// chooseFor returns the one install that a source goes to.
func (c *command) chooseFor(from *source.Source) ([]site, error) {
	where := c.places[0]
	if c.request.Project != "" {
		if err := c.begin(nil); err != nil {
			return nil, err
		}
		// Only the name counts: the install is read under the lock.
		return []site{{where, &record.Install{Name: c.namespaceFor(from)}}}, nil
	}
	name := record.Slug(from.Name)
	if cmp.Or(c.request.Name, name) != name {
		return nil, advice.Refuse("", from.Origin.String()+" is called "+from.Name+", not "+c.request.Name,
			"Leave out --name.")
	}
	sites := []site{{where, record.InProfile(where.Target().Root, c.request.Mode, name)}}
	return sites, c.begin(sites)
}

func (c *command) namespace() string { return cmp.Or(c.request.Name, string(layout.DefaultNamespace)) }

// namespaceFor returns the namespace that a source goes to: the named one, or else the one that holds it already.
func (c *command) namespaceFor(from *source.Source) string {
	holders := slices.DeleteFunc(c.sites(), func(s site) bool {
		if s.Receipt == nil || s.Receipt.Name != from.Name {
			return true
		}
		origin := s.Origin()
		return s.Name != c.namespace() && origin != record.Source{} && !origin.SamePlace(from.Origin)
	})
	if len(holders) == 0 || slices.ContainsFunc(holders, func(s site) bool { return s.Name == c.namespace() }) {
		return c.namespace()
	}
	c.machine.Engine.Say("%s is installed in the namespace %s, so that install is updated", from.Name, holders[0].Name)
	return holders[0].Name
}

// again returns what follows "install" in a command that repeats this one in a project, but for its namespace.
func (c *command) again(from *source.Source) advice.Target {
	request, quote := c.request, func(text string) string { return quote.For(c.machine.OS, text) }
	words := advice.Target{quote(from.Origin.String())}.With(request.Commands.InProject()...)
	add := func(flag string, values ...string) {
		if joined := strings.Join(values, ","); joined != "" {
			words = words.With(flag, quote(joined))
		}
	}
	add("--plugin", request.Plugins...)
	add("--exclude", request.Exclude...)
	add("--skill", request.Skills...)
	for _, name := range request.Include {
		add("--include", name)
	}
	add("--hooks", request.Hooks)
	add("--ignore", request.Ignore...)
	add("--allow-event", request.AllowEvents...)
	if request.Rule != nil && !*request.Rule {
		words = words.With("--no-rule")
	}
	if request.DryRun {
		words = words.With("--dry-run")
	}
	return words
}

// chooseRecorded returns the installs that an update without a source is about.
func (c *command) chooseRecorded() ([]site, error) {
	if err := c.begin(c.holding(c.sites())); err != nil {
		return nil, err
	}
	sites, request := c.sites(), c.request
	if len(sites) == 0 {
		where, orProject := c.words()
		return nil, advice.Refuse("", "nothing is installed "+where+", so there is no source to update from",
			"Name the SOURCE"+orProject+".")
	}
	if len(request.Plugins)+len(request.Exclude)+len(request.Skills)+len(request.Include) > 0 && len(sites) > 1 {
		return nil, advice.Refuse("", "several sources are installed here, and the selection could be meant for any",
			"Name the SOURCE, or in a project the --namespace.")
	}
	return sites, nil
}

// chooseHolders returns the installs that hold the named plugins, or all. Every named plugin must be installed.
func (c *command) chooseHolders() ([]site, error) {
	if err := c.begin(c.holding(c.sites())); err != nil {
		return nil, err
	}
	all := c.sites()
	sites, unknown := c.holding(all), c.unrecorded(all)
	if len(unknown) > 0 && !slices.ContainsFunc(sites, func(s site) bool { return s.Receipt == nil }) {
		where, orProject := c.words()
		return nil, advice.Refuse("", "hookproof has installed no plugin "+unknown[0]+" "+where,
			advice.DidYouMean(unknown[0], pluginNames(all))+
				"Name one that "+c.flags().Command("list")+" shows"+orProject+".")
	}
	return sites, nil
}

// holding narrows sites to those that hold a plugin named with --plugin.
// One without a receipt may hold any that has a folder and no other holder.
func (c *command) holding(sites []site) []site {
	if len(c.request.Plugins) == 0 {
		return sites
	}
	unrecorded := c.unrecorded(sites)
	return lists.Filter(sites, func(s site) bool {
		if s.Receipt != nil {
			return slices.ContainsFunc(s.Plugins(), func(p record.Plugin) bool { return c.request.Selects(p.Name) })
		}
		return slices.ContainsFunc(unrecorded, func(name string) bool { return tree.Seen(s.PluginRoot(name)) })
	})
}

// unrecorded returns the plugins named with --plugin that no receipt lists.
func (c *command) unrecorded(sites []site) []string {
	return record.Without(c.request.Plugins, pluginNames(sites))
}

func pluginNames(sites []site) []string {
	var names []string
	for _, s := range sites {
		for _, plugin := range s.Plugins() {
			names = append(names, plugin.Name)
		}
	}
	return names
}

// narrowForRepair leaves out the installs that a repair's source and flags cannot be meant for.
func (c *command) narrowForRepair(sites []site, given *source.Source) ([]site, error) {
	request := c.request
	attestable := func(p record.Plugin) bool { return p.Portable != nil && request.Selects(p.Name) }
	sites = slices.DeleteFunc(sites, func(s site) bool {
		hooksFit := request.Hooks == "" || request.Hooks == record.HooksManifest || request.Hooks == s.MovedHooks
		otherSource := given != nil && ((s.State == record.Recorded && s.Receipt.Name != given.Name) ||
			(!s.Committed && s.Name != record.Slug(given.Name)))
		return !hooksFit || otherSource || (request.Attest && !slices.ContainsFunc(s.Plugins(), attestable))
	})
	switch {
	case len(sites) == 0 && given != nil && request.Name != "":
		return nil, advice.Refuse("", request.Name+" was not installed from "+given.Name,
			"Give its own source, or leave out --name.")
	case len(sites) == 0 && given != nil:
		return nil, advice.Refuse("", given.Name+" is not installed here",
			"Run "+c.flags().Command("install SOURCE")+" to install it.")
	case len(sites) == 0 && request.Attest:
		return nil, advice.Refuse("", "no portable package is installed here, and only those can be attested",
			"For hooks, run "+request.Commands.Doctor().Command("doctor --live")+".")
	}
	return sites, nil
}

// narrowToNamespace returns the one install of the project that an uninstall means.
func (c *command) narrowToNamespace(sites []site) ([]site, error) {
	where := c.places[0]
	named := record.InProject(where.Target().Root, layout.Namespace(c.namespace()))
	switch {
	case named.State != record.Absent || slices.ContainsFunc(sites, func(s site) bool { return s.Name == named.Name }):
		return []site{{where, named}}, nil
	case len(sites) == 0:
		return nil, nil
	}
	var choices []string
	for _, s := range sites {
		choices = append(choices, "--namespace "+s.Name)
	}
	return nil, advice.Refuse("", "nothing is installed in the namespace "+named.Name,
		"Pass "+strings.Join(choices, ", ")+", or --all.")
}

// otherNamespaces tells of each install of the project that the uninstall of one namespace leaves.
func (c *command) otherNamespaces() []string {
	var notes advice.Notes
	for _, other := range c.places[0].Installs() {
		if other.Name != c.namespace() && !other.State.Vacant() {
			notes.Did(advice.Leave, "the namespace %s installed. %s removes it.", other.Name,
				c.places[0].Flags().With("--namespace", other.Name).Command("uninstall"))
		}
	}
	return notes.Tell(c.request.DryRun)
}

// flags returns what an advised command needs to mean the same places, and in a project the same namespace.
func (c *command) flags() advice.Target {
	switch {
	case len(c.places) > 1:
		return c.request.Commands.ProfileFlags()
	case c.request.Project != "" && c.request.Name != "":
		return c.places[0].Flags().With("--namespace", c.request.Name)
	}
	return c.places[0].Flags()
}

// words names the command's places in a message, and offers a project if it has none.
func (c *command) words() (where, orProject string) {
	if c.request.Project == "" {
		return "in your profile", ", or pass --project DIR for a project"
	}
	return "here", ""
}
