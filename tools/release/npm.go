package main

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
)

// node returns the target as process.platform and process.arch spell it.
func (t target) node() (platform, arch string) {
	return strings.Replace(t.os, "windows", "win32", 1), strings.Replace(t.cpu, "amd64", "x64", 1)
}

func (t target) packageName() string {
	platform, arch := t.node()
	return "@hookproof/" + platform + "-" + arch
}

// platformPackage holds the binaries. Its os and cpu make npm skip it on other machines.
func platformPackage(s *source, t target, version string, binaries []tree.Entry) (string, []tree.Entry) {
	platform, arch := t.node()
	return npmPackage(jsondoc.NewObject(
		field("name", t.packageName()),
		field("version", version),
		field("description", "The hookproof binaries for "+platform+" on "+arch),
		field("license", s.manifest.Get("license").Str()),
		jsondoc.Member("os", jsondoc.NewArray(jsondoc.NewString(platform))),
		jsondoc.Member("cpu", jsondoc.NewArray(jsondoc.NewString(arch))),
		// Yarn would otherwise keep the binaries in a zip file, where they cannot run.
		jsondoc.Member("preferUnplugged", &jsondoc.Node{Kind: jsondoc.Bool, Text: "true"}),
	), slices.Concat(tree.Under("bin", binaries), s.licences))
}

// launcherPackage names every platform's package, whichever of them this run builds.
func launcherPackage(s *source, version string) (string, []tree.Entry) {
	var platforms []*jsondoc.Node
	for _, name := range targets {
		platforms = append(platforms, field(parseTarget(name).packageName(), version))
	}
	manifest := jsondoc.With(s.manifest, field("version", version),
		jsondoc.Member("optionalDependencies", jsondoc.NewObject(platforms...)))
	return npmPackage(manifest, []tree.Entry{s.launcher, s.licences[0], s.manual[0]})
}

// npmPackage names and lays out a tarball as `npm pack` does.
func npmPackage(manifest *jsondoc.Node, files []tree.Entry) (string, []tree.Entry) {
	name := strings.NewReplacer("@", "", "/", "-").Replace(manifest.Get("name").Str())
	files = append([]tree.Entry{tree.Text("package.json", jsondoc.Format(manifest))}, files...)
	return name + "-" + manifest.Get("version").Str() + ".tgz", tree.Under("package", files)
}

func field(key, text string) *jsondoc.Node { return jsondoc.Member(key, jsondoc.NewString(text)) }
