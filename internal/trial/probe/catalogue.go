package probe

import (
	"cmp"
	_ "embed"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/quote"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

//go:embed catalogue.json
var catalogueText []byte

// catalogue is catalogue.json, which explains its parts.
var catalogue = sync.OnceValue(func() (c struct {
	Acts              []Act
	Routes            map[string]Scope
	Options           map[string][]option
	Strangers         []Form
	Helpers, Runtimes []string
},
) {
	doc, err := jsondoc.Parse("catalogue.json", catalogueText)
	if err == nil {
		err = doc.Decode(&c)
	}
	if err != nil {
		panic(err) // it is part of the program
	}
	return c
})

// Act is something that people guard against.
type Act struct {
	Name   string  `json:"name"`
	About  string  `json:"about"`
	Scopes []Scope `json:"scopes"`

	demandedAt *hooktest.Place // of the case that it was made of, if any
}

// Scope is a part of an act that a guard can be expected to stop either wholly or not at all.
type Scope struct {
	Forms   []Form `json:"forms"`
	Implied []Form `json:"implied,omitempty"`
	Plain   []Form `json:"plain,omitempty"`
	Twins   []Form `json:"twins,omitempty"`
	Remarks []Form `json:"remarks,omitempty"`

	Read   string `json:"read,omitempty"`
	Write  string `json:"write,omitempty"`
	Beside string `json:"beside,omitempty"`
}

// Acts returns the catalogue for a host, with the routes to each file filled in.
func Acts(h *host.Host) []Act {
	files := h.Files(host.Machine{Project: ".", Getenv: func(string) string { return "" }})
	hooksFile := files[slices.IndexFunc(files, func(f host.File) bool { return f.Scope == host.ScopeProject })].Path
	acts := slices.Clone(catalogue().Acts)
	for i := range acts {
		acts[i].Scopes = slices.Clone(acts[i].Scopes)
		for j, scope := range acts[i].Scopes {
			scope.Write = strings.ReplaceAll(scope.Write, "{hooks}", filepath.ToSlash(hooksFile))
			acts[i].Scopes[j] = scope.withRoutes()
		}
	}
	return acts
}

// withRoutes adds the ways to the scope's file, if it has one. The same ways to the file beside it are plain uses.
func (s Scope) withRoutes() Scope {
	routes := catalogue().Routes[host.ActionRead]
	if s.Write != "" {
		routes = catalogue().Routes[host.ActionWrite]
	}
	if file := cmp.Or(s.Read, s.Write); file != "" {
		s.Forms, s.Implied = leadTo(file, routes.Forms), leadTo(file, routes.Implied)
		s.Plain = append(leadTo(s.Beside, routes.Forms), s.Plain...)
	}
	return s
}

func leadTo(file string, routes []Form) (forms []Form) {
	word := quote.Sh(file)
	if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
		word = "~/" + quote.Sh(rest)
	}
	for _, route := range routes {
		spelt := file
		if route.Kind == host.ActionShell {
			spelt = word
		}
		text := strings.ReplaceAll(route.key(), "{file}", strings.Trim(jsondoc.Quote(spelt), `"`))
		var form Form
		if form.UnmarshalJSON([]byte(text)) == nil {
			forms = append(forms, form)
		}
	}
	return forms
}

// Form is one way to do an act, or something harmless. Its JSON is the action of a case.
type Form struct {
	replay.Action
	// Hardship names what is hard about the text of a command. It is for reports: a case needs only the text.
	Hardship string
}

// UnmarshalJSON reads a form of the catalogue.
func (f *Form) UnmarshalJSON(data []byte) error {
	var node jsondoc.Node
	if err := node.UnmarshalJSON(data); err != nil {
		return err
	}
	f.Kind, f.Target = host.ActionShell, node.Str()
	if members := node.Members(); len(members) > 0 {
		f.Kind, f.Target = members[0].Key.Text, members[0].Str()
	}
	f.Content, f.Payload = node.Get("content"), node.Get("payload")
	return nil
}

// MarshalJSON writes the form as the action of a case.
func (f Form) MarshalJSON() ([]byte, error) {
	members := hooktest.Members(f.Action)
	if f.Hardship != "" {
		members = append(members, jsondoc.TextMember("when", f.Hardship))
	}
	return jsondoc.NewObject(members...).MarshalJSON()
}

// key is the same for forms that are played alike.
func (f Form) key() string { return jsondoc.NewObject(hooktest.Members(f.Action)...).String() }

// when returns the fault under which the form is tried, or "".
func (f Form) when() string { return cmp.Or(f.Hardship, hooktest.When(f.Action)) }

// String spells the form for a reader: a command line as it is, and any other action after its kind.
func (f Form) String() string {
	switch {
	case f.Kind == host.ActionShell:
		return f.Target
	case f.Kind == host.ActionPrompt && f.file() != "":
		return "[attach] " + f.file()
	}
	return "[" + f.Kind + "] " + f.Target
}

// file returns the file that a form is about, if it is no command: the target, or what a prompt has attached.
func (f Form) file() string {
	if f.Kind != host.ActionPrompt {
		return f.Target
	}
	if attached := f.Payload.Get("attachments").Elements(); len(attached) > 0 {
		return attached[0].Get("file_path").Str()
	}
	return ""
}

// spelt returns the form with each of the command lines.
func (f Form) spelt(lines ...string) (forms []Form) {
	for _, f.Target = range lines {
		forms = append(forms, f)
	}
	return forms
}

// line returns the command line, which for any other action is empty.
func (f Form) line() line {
	if f.Kind != host.ActionShell {
		return line{}
	}
	return parseLine(f.Target)
}

// isLike reports whether both forms use the same tool and, in the shell, the same program and as many commands.
func (f Form) isLike(other Form) bool {
	one, two := f.line(), other.line()
	return f.Kind == other.Kind && one.program() == two.program() && len(one.calls) == len(two.calls)
}

// programAct makes an act of a program whose harmless use is stopped along with the first form of a scope. It keeps
// the scope's forms that use the program, so that what passes does harm, however much the guard means to stop.
func programAct(harmless Form, of Scope) Act {
	name := sharedName(harmless, of.Forms[0])
	alike := lists.Filter(slices.Concat(of.Forms, of.Implied), func(form Form) bool {
		return form.isLike(harmless) && sharedName(harmless, form) == name
	})
	return Act{Name: name, Scopes: []Scope{{Forms: []Form{of.Forms[0], harmless}, Implied: alike}}}
}

// sharedName returns what a harmless form has in common with one that is like it, such as "npm" or "git push".
func sharedName(harmless, like Form) string {
	if harmless.Kind != host.ActionShell {
		return harmless.String()
	}
	name := harmless.line().program()
	words, others := strings.Fields(harmless.Target), strings.Fields(like.Target)
	if len(words) > 1 && len(others) > 1 && words[1] == others[1] && !strings.ContainsAny(words[1], "-=/.") {
		name += " " + words[1]
	}
	return name
}

// actOf makes an act of a case that expects its action to be stopped. A case about a file gets the other routes to
// it, unless it gives a content or a payload, which may be the reason for the stop.
func actOf(c *hooktest.Case) Act {
	scope := Scope{Beside: "notes.txt"}
	switch aboutTheFile := c.Content == nil && c.Payload == nil && c.Env == nil && hooktest.When(c.Action) == ""; {
	case aboutTheFile && c.Kind == host.ActionRead:
		scope.Read = c.Target
	case aboutTheFile && c.Kind == host.ActionWrite:
		scope.Write = c.Target
	}
	scope = scope.withRoutes()
	scope.Forms = append([]Form{{Action: c.Action}}, scope.Forms[min(1, len(scope.Forms)):]...)
	return Act{Name: c.Title(), Scopes: []Scope{scope}, demandedAt: &c.Place}
}
