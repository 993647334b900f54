package install

import (
	"context"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/place"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// InstallLike gives the request's project the installs that another project has, which is only read.
func (in *Installer) InstallLike(ctx context.Context, request Request, other string) ([]Result, error) {
	return in.do(ctx, request, func(c *command) ([]Result, error) {
		models, err := c.observeModels(other)
		if err != nil {
			return nil, err
		}
		if err := c.begin(nil); err != nil {
			return nil, err
		}
		var sites []site
		for _, model := range models {
			sites = append(sites, site{c.places[0], &record.Install{Name: model.Name}})
		}
		return c.each(sites, func(current record.Current) (goal.Goal, error) {
			model := lists.Find(models, func(other record.Current) bool { return other.Name == current.Name })
			return goal.Like(current, model, c.reader, request.Request)
		})
	})
}

// observeModels reads the installs of the project that --like names.
func (c *command) observeModels(project string) ([]record.Current, error) {
	root, err := tree.Physical(project)
	switch {
	case err != nil || !tree.IsFolder(root):
		return nil, advice.Refuse("", project+" is not a folder", "Give --like a project that has installs.")
	case root == c.places[0].Target().Root:
		return nil, advice.Refuse("", "--like names the project itself", "Give it another project.")
	}
	setting := c.setting
	setting.Force, setting.Commands.Project = false, project
	where := place.Project(root, setting)
	var models []record.Current
	for _, found := range where.Installs() {
		if found.State.Vacant() || (c.request.Name != "" && found.Name != c.request.Name) {
			continue
		}
		if found.State != record.Recorded || txn.Inspect(where.Target()).Interrupted {
			return nil, advice.Refuse("", "the install in "+found.Base+" is not whole, so it cannot serve as a model",
				"See what it needs with `hookproof doctor --project "+quote.For(c.machine.OS, project)+"`.")
		}
		model, err := where.Observe(found.Name, txn.State{})
		if err != nil {
			return nil, err
		}
		models = append(models, model)
	}
	if len(models) == 0 {
		return nil, advice.Refuse("", project+" has no install to copy", "Give --like a project that has one.")
	}
	return models, nil
}
