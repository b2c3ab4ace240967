package doctor

import (
	"context"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"approxima/browser"
)

const (
	useAnother     = "Use another browser: install one, name one with --browser, or fetch one with approxima browser install"
	noSandbox      = "the browser cannot make its sandbox, which needs user namespaces"
	otherTemporary = "Set TMPDIR (TEMP on Windows) to a folder that has room and can be written to"
)

// causes are recognised by what the browser or the system says. The first that matches wins.
var causes = []struct {
	sign        *regexp.Regexp
	cause, mend string
}{
	{
		regexp.MustCompile(`remote debugging is disallowed`),
		"an administrator's policy forbids remote debugging, by which the browser is driven",
		"Ask for the policies RemoteDebuggingAllowed and DeveloperToolsAvailability to allow it, or use another browser: approxima browser install",
	},
	{
		regexp.MustCompile(`No usable sandbox|Failed to move to new namespace|SUID sandbox helper|sandbox/linux/services/credentials\.cc|zygote_host_impl_linux\.cc`),
		noSandbox,
		"Allow them, or install a browser that brings a sandbox of its own, as Google Chrome's package and Debian's chromium-sandbox do. In Docker, use --security-opt seccomp=seccomp.json, with the file from Approxima's source",
	},
	{
		regexp.MustCompile(`Socket path too long`),
		"the path of the temporary folder is too long for the browser's socket", "Set TMPDIR to a shorter one, such as /tmp",
	},
	{
		regexp.MustCompile(`/dev/shm`),
		"/dev/shm is too small, or cannot be written to", "Run chmod 1777 /dev/shm, or give a container more of it with --shm-size=1g",
	},
	{
		regexp.MustCompile(`shared memory|No space left on device`),
		"the temporary folder, which stands in for /dev/shm, has no room", otherTemporary,
	},
	{
		regexp.MustCompile(`Missing X server|cannot open display`),
		"there is no display for a window", "Leave out --headed, or work under xvfb-run",
	},
	{
		regexp.MustCompile(`pipe file descriptors are not open`),
		"a wrapper around the browser closes the pipes by which it is driven", "Give --browser the browser's own program",
	},
	{
		regexp.MustCompile(`(?i)exec format error|bad CPU type|not a valid Win32`),
		"the file is no program for this system and processor", useAnother,
	},
	{
		regexp.MustCompile(`GLIBC_[\d.]+' not found|fork/exec .*: no such file or directory`),
		"the program needs a C library or an interpreter that this system lacks, as on Alpine, NixOS or an old release", "Install the system's own Chromium",
	},
	{
		regexp.MustCompile(`fork/exec .*: permission denied`),
		"programs may not be started from that folder, as on a disk mounted noexec", "Keep the browser elsewhere. XDG_CACHE_HOME moves the one that is fetched",
	},
	{
		regexp.MustCompile(`signal: killed|Cannot allocate memory|pthread_create`),
		"the system ended it, or has no memory or processes left for it", "Free some memory, or raise the container's limits",
	},
}

// namespaceSwitches are the settings, each with the value that does so, by which Linux refuses user namespaces.
var namespaceSwitches = [][2]string{
	{"kernel.apparmor_restrict_unprivileged_userns", "1"}, {"kernel.unprivileged_userns_clone", "0"}, {"user.max_user_namespaces", "0"},
}

// explain gives the fault of a failed trial its cause and its mend.
func explain(ctx context.Context, program browser.Program, trial browser.Trial) Finding {
	said := strings.Join(append(slices.Clone(trial.Output), trial.Fault.Error(), trial.Ending), "\n")
	because := func(cause, mend string) Finding {
		return Finding{Level: Fault, Details: []string{"Cause: " + cause}, Mend: mend}
	}
	if missing := missingLibraries(ctx, program.Path, said); len(missing) > 0 {
		return because("the system lacks libraries that it needs: "+strings.Join(missing, ", "), installing(missing))
	}
	for _, known := range causes {
		if !known.sign.MatchString(said) {
			continue
		}
		if known.cause == noSandbox {
			return because(known.cause+refusedNamespaces(), known.mend)
		}
		return because(known.cause, known.mend)
	}
	if program.Confinement != "" {
		return because("probably its confinement as a "+program.Confinement+", which fails in containers, in services and with a home outside /home", useAnother)
	}
	return Finding{Level: Fault, Details: usualCauses(), Mend: useAnother}
}

func refusedNamespaces() string {
	for _, each := range namespaceSwitches {
		value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(each[0], ".", "/")) // Each kernel has only some.
		if strings.TrimSpace(string(value)) == each[1] {
			return ". Here they are refused by the sysctl " + each[0] + "=" + each[1]
		}
	}
	return ""
}

func usualCauses() []string {
	usual := []string{
		"It gave no known cause. The usual ones:",
		"- The program is not Chrome, Chromium or Edge, or is a wrapper that waits for an answer.",
		"- A policy forbids remote debugging or headless mode. The browser lists them at chrome://policy.",
		"- The machine is short of memory or CPU, or a virus scanner holds the browser up.",
	}
	if runtime.GOOS == "linux" {
		usual = append(usual,
			"- User namespaces are refused, so that it cannot make its sandbox"+refusedNamespaces()+".",
			"- The temporary folder, which stands in for a small /dev/shm, is full.")
	}
	return usual
}
