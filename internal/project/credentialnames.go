package project

// CredentialNames lists the credentials of the project that a file or folder belongs to.
func CredentialNames(path string) ([]string, error) {
	l := newLoader(disk, Options{})
	file := l.projectAt(path)
	if file == "" {
		return nil, noProject(path, "credentials")
	}
	project := l.project(file)
	var names []string
	for _, c := range project.settings.credentials {
		names = append(names, c.Name)
	}
	if len(names) == 0 {
		return nil, join(project.problems)
	}
	return names, nil
}
