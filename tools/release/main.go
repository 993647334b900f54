// Command release builds the archives and the npm packages of one version, with
// their checksums. Equal sources and an equal Go give equal bytes. It uploads nothing.
package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

type release struct {
	Version string   `required:"" placeholder:"X.Y.Z" help:"The version to build."`
	Out     string   `default:"dist" type:"path" placeholder:"DIR" help:"Where the files go (default: ${default})."`
	Target  []string `default:"${targets}" enum:"${targets}" placeholder:"OS/CPU" help:"Build only these, of ${enum}."`
}

func main() {
	var r release
	ctx := kong.Parse(&r, kong.Name("release"), kong.Description("Build hookproof's archives and npm packages."),
		kong.Vars{"targets": strings.Join(targets, ",")})
	ctx.FatalIfErrorf(r.run())
}

// Validate accepts the versions that both npm and Go do, and drops a tag's "v".
func (r *release) Validate() error {
	version := regexp.MustCompile(`^v?((0|[1-9]\d*)\.){2}(0|[1-9]\d*)(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`)
	if !version.MatchString(r.Version) {
		return fmt.Errorf("--version %q is not of the form 1.2.3 or 1.2.3-rc.1", r.Version)
	}
	r.Version = strings.TrimPrefix(r.Version, "v")
	return nil
}

func (r *release) run() error {
	source, err := readSource()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.Out, 0o755); err != nil {
		return err
	}
	sums := map[string]string{}
	write := func(name string, files []tree.Entry) error {
		data, err := pack(name, files)
		if err != nil {
			return fmt.Errorf("cannot pack %s: %w", name, err)
		}
		sums[name] = tree.Sum(data)
		return r.save(name, data)
	}
	for _, name := range r.Target {
		t := parseTarget(name)
		binaries, err := source.build(t, r.Version)
		if err != nil {
			return err
		}
		folder := fmt.Sprintf("hookproof_%s_%s_%s", r.Version, t.os, t.cpu)
		files := tree.Under(folder, slices.Concat(binaries, source.licences, source.manual))
		if err := write(folder+t.archiveSuffix(), files); err != nil {
			return err
		}
		if err := write(platformPackage(source, t, r.Version, binaries)); err != nil {
			return err
		}
	}
	if err := write(launcherPackage(source, r.Version)); err != nil {
		return err
	}
	var list strings.Builder
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(&list, "%s  %s\n", sums[name], name)
	}
	return r.save("hookproof_"+r.Version+"_checksums.txt", []byte(list.String()))
}

func (r *release) save(name string, data []byte) error {
	location := filepath.Join(r.Out, name)
	if err := os.WriteFile(location, data, 0o644); err != nil {
		return err
	}
	fmt.Println(location)
	return nil
}
