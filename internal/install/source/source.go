package source

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Source is a marketplace, or a single plugin dressed as one.
type Source struct {
	*checkout
	Top     string // the physical folder of the marketplace or the plugin, which is Root or lies in it
	Name    string
	Address record.Source // as it was asked for, perhaps with credentials
	Entries []inventory.Entry

	marketplace *inventory.Marketplace // nil for a single plugin
}

// Open reads the marketplace or the plugin at an address.
func (r *Reader) Open(address record.Source) (*Source, error) {
	s, err := r.findTop(address)
	if err != nil {
		return nil, err
	}
	marketplace, problem := inventory.ReadMarketplace(s.Top, layout.Marketplace)
	if marketplace == nil && problem == nil && !tree.Seen(filepath.Join(s.Top, layout.Manifest)) {
		marketplace, problem = inventory.ReadMarketplace(s.Top, inventory.ClaudeMarketplace)
	}
	if problem != nil {
		return nil, advice.RefuseFor(advice.Unfit, problem)
	}
	if marketplace != nil {
		s.Name, s.Entries, s.marketplace = marketplace.Name, marketplace.Entries, marketplace
		return s, nil
	}
	plugin, problem := inventory.ReadPlugin(s.Top)
	if plugin != nil {
		problem = plugin.Check()
	}
	if problem != nil {
		return nil, advice.RefuseFor(advice.Unfit, problem)
	}
	if plugin == nil {
		return nil, unfit(s.Top+" is neither a Cursor marketplace nor a plugin",
			"Name a folder that holds "+layout.Marketplace+", or one of "+strings.Join(inventory.Manifests, ", ")+".")
	}
	s.Name, s.Entries = plugin.Name, []inventory.Entry{{Name: plugin.Name, Plugin: plugin}}
	return s, nil
}

// findTop returns a source that knows its folder, and nothing more yet.
func (r *Reader) findTop(address record.Source) (*Source, error) {
	from, err := r.checkOut(address)
	hasFolder := address.URL != "" && address.Path != ""
	if hasFolder && errors.Is(err, gitrepo.ErrNoRef) {
		// In the address of a web page, nothing says where a branch with a slash ends and the folder starts.
		first, rest, _ := strings.Cut(address.Path, "/")
		longer := record.Source{URL: address.URL, Ref: address.Ref + "/" + first, Path: rest}
		if s, errLonger := r.findTop(longer); !errors.Is(errLonger, gitrepo.ErrNoRef) {
			return s, errLonger
		}
	}
	if err != nil {
		return nil, err
	}
	if !hasFolder {
		return &Source{checkout: from, Top: from.Root, Address: address}, nil
	}
	top, err := tree.Physical(filepath.Join(from.Root, address.Path))
	if err != nil || !tree.IsFolder(top) || !tree.Within(from.Root, top) {
		return nil, unfit(from.Origin.String()+" has no folder "+address.Path,
			"Correct the folder, which is counted from the top of the repository.")
	}
	inFolder := *from
	inFolder.Origin.Path = address.Path
	return &Source{checkout: &inFolder, Top: top, Address: address}, nil
}

// Reopen opens the source that an install came from, at the given address.
func (r *Reader) Reopen(current record.Current, address record.Source) (*Source, error) {
	if address == (record.Source{}) {
		return nil, advice.Refuse("", "this machine does not know where "+current.Show(current.BasePath)+" came from",
			"Run the command again with the SOURCE: the marketplace's folder or git URL.")
	}
	if _, err := os.Stat(address.Path); address.URL == "" && tree.Absent(err) {
		return nil, advice.Refuse("", "the recorded source "+address.Path+" is gone",
			"Run the command again with its new place as the SOURCE.")
	}
	return r.Open(address)
}

// Names lists the source's plugins.
func (s *Source) Names() []string {
	names := make([]string, len(s.Entries))
	for at, entry := range s.Entries {
		names[at] = entry.Name
	}
	return names
}

// CheckNames refuses a name that none of the source's plugins has.
func (s *Source) CheckNames(names []string) error {
	unknown := record.Without(names, s.Names())
	if len(unknown) == 0 {
		return nil
	}
	return advice.Refuse(advice.Unfit, s.Name+" has no plugin "+unknown[0],
		advice.DidYouMean(unknown[0], s.Names())+"Choose among those listed.", s.Names()...)
}

// Choose returns the named entries, or with no names all, but for the excluded.
// A fault in another entry does not matter.
func (s *Source) Choose(names, excluded []string) ([]inventory.Entry, error) {
	var chosen []inventory.Entry
	var problems []*inventory.Problem
	for _, entry := range s.Entries {
		switch {
		case slices.Contains(excluded, entry.Name):
		case len(names) > 0 && !slices.Contains(names, entry.Name):
		case entry.Problem != nil:
			problems = append(problems, entry.Problem)
		default:
			chosen = append(chosen, entry)
		}
	}
	switch {
	case len(problems) == 1 && len(s.warnings) == 0:
		fault := *problems[0].Detail
		if len(chosen) > 0 && problems[0].Entry != "" {
			fault.Fix += ", or pass --exclude " + problems[0].Entry
		}
		return nil, advice.RefuseFor(advice.Unfit, &fault)
	case len(problems) > 0:
		details := lists.Map(problems, (*inventory.Problem).Error)
		return nil, advice.Refuse(advice.Unfit,
			english.Plural(len(problems), "plugin")+" of "+s.Name+" cannot be installed",
			"Correct the source, or leave a plugin out with --exclude NAME.", append(details, s.warnings...)...)
	case len(chosen) == 0:
		return nil, advice.Refuse(advice.Unfit, "no plugin of "+s.Name+" is left to install",
			"Select one with --plugin NAME; to remove all, use uninstall.", s.Names()...)
	}
	return chosen, nil
}
