package cli

import (
	"errors"
	"net/url"
	"strings"
)

// publicURL checks --public-url, and returns it with no closing slash.
func publicURL(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	address, err := url.Parse(typed)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" ||
		address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		return "", errors.New("--public-url is not a plain http or https address. Write it like https://qa.example.com")
	}
	if strings.Trim(address.Path, "/") != "" {
		return "", errors.New("--public-url has a path, and the dashboard cannot be served under one. Give it a name or a port of its own, such as https://qa.example.com")
	}
	return address.Scheme + "://" + strings.ToLower(address.Host), nil
}
