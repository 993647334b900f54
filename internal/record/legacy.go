package record

import (
	"path/filepath"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// presumedReceipt stands for a project install that did not record what it
// added: an empty workspaceOpen and an empty rules folder go with it.
func presumedReceipt() *Receipt {
	return &Receipt{
		Mode: ProjectMode, Options: Options{Hooks: HooksManifest}, Folders: []string{layout.ProjectRules},
		HooksFile: hookfile.Trace{Keys: []string{"hooks." + cursor.WorkspaceOpen}},
	}
}

// legacyReceipt translates the receipt of the earlier Node installer. That one
// has no file digests, so the result lists no files.
func (i *Install) legacyReceipt(old *jsondoc.Node) *Receipt {
	receipt := presumedReceipt()
	if token := old.Get("hookToken").Str(); layout.ValidToken(token) {
		receipt.Token = token
		if index, _ := old.Get("hookIndex").Float(); old.Get("hookAdded").True() {
			occurrence := int(min(max(index, -1), 1<<30))
			receipt.Occurrence = &occurrence
		}
	}
	if !old.Get("ruleFileExisted").True() {
		receipt.Rule = old.Get("ruleSha256").Str()
	}
	if existed := old.Get("hooksFileExisted"); existed.Is(jsondoc.Bool) && !existed.True() {
		receipt.HooksFile.Created = true
		receipt.Folders = append(receipt.Folders, cursor.Folder)
	}
	if doc, err := jsondoc.Read(filepath.Join(i.Base, layout.Inventory)); err == nil {
		receipt.Name = doc.Root.Get("name").Str()
		for _, entry := range doc.Root.Get("plugins").Elements() {
			plugin := Plugin{Name: Slug(entry.Get("name").Str()), Version: entry.Get("version").Str()}
			receipt.Plugins = append(receipt.Plugins, plugin)
		}
	}
	return receipt
}
