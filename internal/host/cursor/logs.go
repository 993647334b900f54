package cursor

import "path/filepath"

// Names in Cursor's logs folder (seen, as of AsOf). The layout is undocumented.
const (
	HooksLogPrefix   = "cursor.hooks"   // <launch>/window*/output_*/cursor.hooks.workspaceId-*.log
	PluginsLogPrefix = "Cursor Plugins" // below <launch>, in the folder of an extension host
)

// ServerFolder is where a remote window keeps its program and data, in the remote home directory.
const ServerFolder = ".cursor-server"

// DesktopLogs returns the folder that holds one folder of logs for each launch
// of the editor. The hooks log of a remote window is here too, on the client.
func DesktopLogs(goos, home string, getenv func(string) string) string {
	settings, variable := filepath.Join(home, ".config"), "XDG_CONFIG_HOME"
	switch goos {
	case "darwin":
		return filepath.Join(home, "Library", "Application Support", "Cursor", "logs")
	case "windows":
		settings, variable = filepath.Join(home, "AppData", "Roaming"), "APPDATA"
	}
	if dir := getenv(variable); filepath.IsAbs(dir) {
		settings = dir
	}
	return filepath.Join(settings, "Cursor", "logs")
}

// ServerLogs returns the same folder for the remote end of a window, which logs the plugins that it loads.
func ServerLogs(home string) string { return filepath.Join(home, ServerFolder, "data", "logs") }

// DesktopPrograms returns the usual folders of the editor's product.json.
func DesktopPrograms(goos, home string, getenv func(string) string) []string {
	switch goos {
	case "darwin":
		const app = "Applications/Cursor.app/Contents/Resources/app"
		return []string{filepath.Join(home, app), "/" + app}
	case "windows":
		var dirs []string
		if local := getenv("LOCALAPPDATA"); local != "" {
			dirs = append(dirs, filepath.Join(local, "Programs", "cursor", "resources", "app"))
		}
		if all := getenv("ProgramFiles"); all != "" {
			dirs = append(dirs, filepath.Join(all, "cursor", "resources", "app"))
		}
		return dirs
	}
	return []string{"/usr/share/cursor/resources/app", "/opt/cursor/resources/app"}
}

// ServerPrograms are patterns, below ServerFolder, for the folders of the server's product.json.
var ServerPrograms = []string{"bin/*", "bin/*/*", "cli/servers/*/server"}

// CLIVersions is the folder, below the home directory, with one folder for each installed version of cursor-agent.
const CLIVersions = ".local/share/cursor-agent/versions"

// Lines of the hooks log that explain why a hook is missing (seen, as of AsOf).
const (
	// LogLinkRefused is written for a project's hooks.json that is a symbolic link, or lies in a linked folder.
	LogLinkRefused = "Refusing to load Project hooks.json via symlink below workspace root"
	// LogDuplicateRemoved is followed by "<event>: command:<text>", for a hook of Claude Code's user file
	// whose command a Cursor hook of that event has too.
	LogDuplicateRemoved = "Removed duplicate claude-user hook for "
)
