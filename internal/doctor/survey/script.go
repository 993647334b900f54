package survey

import (
	"sync"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/script/follow"
)

// readScripts summarises the code of each hook that the host would run on an event that we know.
// What our own loader and wrapper do is judged by checks of their own.
func (s *Survey) readScripts(hooks []*Hook) {
	reader := &follow.Reader{Confine: s.machine.Confine, Drafts: s.Drafts}
	if s.Earlier != nil {
		reader = s.Earlier.reader.With(s.Drafts)
	}
	s.reader = reader
	// Hooks differ too much in size to be shared out in advance, so each worker takes the next one.
	queue := make(chan *Hook, len(hooks))
	for _, hook := range hooks {
		event, known := s.Host.Event(hook.Event)
		if known && !event.Sketched && hook.Command != "" && !hook.Dropped && hook.Loads == nil && hook.Wrapper == nil {
			queue <- hook
		}
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(tree.Workers(), len(queue)) {
		workers.Go(func() {
			for hook := range queue {
				hook.Script = reader.Summarize(hook.Probed, hook.Event)
			}
		})
	}
	workers.Wait()
}

// Texts returns the content of each hooks document and each script that was read, by path.
func (s *Survey) Texts() map[string]string {
	texts := map[string]string{}
	for _, source := range s.Sources {
		if source.Doc != nil {
			texts[source.Doc.Path] = string(source.Doc.Data)
		}
		for _, hook := range source.Hooks {
			if hook.Script != nil {
				for _, file := range hook.Script.Files {
					texts[file.Path] = file.Text
				}
			}
		}
	}
	return texts
}
