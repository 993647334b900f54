package probe

import (
	"slices"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/page"
)

// List writes the acts of the catalogue, or those that are named: each with its commonest form or, in JSON and on
// a verbose page, with all that are not derived.
func List(p *page.Page, format string, h *host.Host, names []string) error {
	if err := checkNames(names, nil); err != nil {
		return err
	}
	acts := filter(Acts(h), func(act Act) bool { return len(names) == 0 || slices.Contains(names, act.Name) })
	if format == "json" {
		return page.JSON(p, struct {
			SchemaVersion int    `json:"schemaVersion"`
			Command       string `json:"command"`
			OK            bool   `json:"ok"`
			Catalogue     []Act  `json:"catalogue"`
		}{1, "probe", true, acts})
	}
	var rows [][]page.Fact
	var items []page.Item
	for _, act := range acts {
		example := act.Scopes[0].Forms[0]
		rows = append(rows, []page.Fact{{Label: act.Name}, {Label: act.About}, {Quote: example.String()}})
		item := page.Item{Title: page.Fact{Label: act.Name + ": " + act.About}}
		for _, scope := range act.Scopes {
			item.Facts = slices.Concat(item.Facts,
				listed("form", slices.Concat(scope.Forms, scope.Implied), true), listed("twin", scope.Twins, true))
		}
		items = append(items, item)
	}
	if p.Verbose {
		p.Items(items...)
	} else {
		p.Table([]string{"Act", "What it does", "For example"}, rows)
	}
	return p.Err()
}
