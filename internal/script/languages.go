package script

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

//go:embed wrappers
var wrappers embed.FS

type language struct {
	programs, flags []string
	wrapper         string
}

var languages = map[string]language{
	"python": {pythons(), []string{"-u", "-B", "-X", "utf8"}, "wrapper.py"},
	"node":   {[]string{"node"}, nil, "wrapper.cjs"},
	"java":   {[]string{"java"}, []string{"-enableassertions", "-Dfile.encoding=UTF-8"}, "Script.java"},
	"groovy": {[]string{"groovy"}, nil, "Wrapper.groovy"},
}

func pythons() []string {
	if runtime.GOOS == "windows" {
		// There python3 is usually a stub that opens the Microsoft Store.
		return []string{"python", "python3"}
	}
	return []string{"python3", "python"}
}

func (l language) find() (string, error) {
	for _, program := range l.programs {
		if path, err := exec.LookPath(program); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH of the machine that runs the journey. Install it", l.programs[0])
}

var (
	javaImport = regexp.MustCompile(`(?m)^[ \t]*import +(static +)?[\w.]+(\.\*)?;`)
	javaMain   = regexp.MustCompile(`\bvoid\s+main\s*\(`)
)

// source is the wrapper's text. Java cannot evaluate code, so there the code becomes a method, with its lines where they were.
func (l language) source(code string) (string, error) {
	wrapper, err := wrappers.ReadFile("wrappers/" + l.wrapper)
	shared, unshared := wrappers.ReadFile("wrappers/jvm.txt")
	if l.wrapper == "Script.java" && javaMain.MatchString(code) {
		return "", errors.New("a Java script is the body of a method, so its main would never be called. Keep only the imports and the statements")
	}
	return strings.NewReplacer(
		"/*IMPORTS*/", strings.Join(javaImport.FindAllString(code, -1), " "),
		"/*CODE*/", javaImport.ReplaceAllString(code, ""),
		"/*SHARED*/", string(shared),
	).Replace(string(wrapper)), errors.Join(err, unshared)
}

// input has a line for each variable, with its name and value in hexadecimal, which every language reads without a library.
func input(variables map[string]string) []byte {
	var lines []byte
	for name, value := range variables {
		lines = fmt.Appendf(lines, "%x:%x\n", name, strings.ToValidUTF8(value, "\uFFFD"))
	}
	return lines
}

// inherited are the variables that interpreters need to find themselves and their libraries. Keys and tokens have any name, so no other is passed on.
var inherited = []string{
	"PATH", "HOME", "USER", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "CI", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR",
	"PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "PYENV_VERSION", "NODE_PATH", "NODE_EXTRA_CA_CERTS",
	"JAVA_HOME", "CLASSPATH", "GROOVY_HOME",
	"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
}

func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(inherited, strings.ToUpper(name))
	})
}
