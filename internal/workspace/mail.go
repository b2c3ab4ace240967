package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"approxima/internal/catalog"
	"approxima/internal/project"
	"approxima/store"
)

var mailPorts = map[string]int{catalog.StartTLS: 587, catalog.ImplicitTLS: 465, catalog.NoTLS: 25}

// mailLabel holds all that decides who gets the password, and how.
func mailLabel(m catalog.MailServer) string {
	return fmt.Sprintf("mail %q %d %q %q", m.Host, m.Port, m.Security, m.Username)
}

// MailFlags reads the values of --smtp-url and --mail-from, either of which may be empty. Its errors do not repeat the password.
func MailFlags(address, from string) (catalog.MailSettings, error) {
	settings := catalog.MailSettings{MailServer: catalog.MailServer{From: strings.TrimSpace(from)}}
	if _, ok := catalog.EmailAddress(settings.From); !ok && (address != "" || from != "") {
		return settings, errors.New(`--mail-from needs the address that email comes from. Write it like "Approxima <qa@example.com>"`)
	}
	if address == "" {
		return settings, nil
	}
	parsed, err := url.Parse(address)
	if err == nil {
		settings.Security = map[string]string{"smtp?": catalog.StartTLS, "smtps?": catalog.ImplicitTLS, "smtp?tls=none": catalog.NoTLS}[parsed.Scheme+"?"+parsed.RawQuery]
	}
	if settings.Security == "" || parsed.Hostname() == "" || len(parsed.Path) > 1 || parsed.Fragment != "" {
		return settings, errors.New("--smtp-url is not a mail server's address. Write smtp://USER:PASSWORD@HOST:PORT for STARTTLS, " +
			"smtps://… for TLS, or smtp://HOST:PORT?tls=none, and percent-encode any / ? # or % in the password")
	}
	settings.Host, settings.Username = parsed.Hostname(), parsed.User.Username()
	settings.Password, _ = parsed.User.Password()
	settings.Port, _ = strconv.Atoi(parsed.Port()) // With none, it is the usual one.
	if settings, err = checkMail(settings, store.Mail{}); err != nil {
		return settings, errors.New("--smtp-url: " + strings.TrimSuffix(firstFault(err), "."))
	}
	return settings, nil
}

// checkMail tidies settings. They may lack a password if that of saved would go where it went before.
func checkMail(settings catalog.MailSettings, saved store.Mail) (catalog.MailSettings, error) {
	m, f := &settings.MailServer, faults{}
	m.Host, m.Username, m.From = strings.ToLower(strings.TrimSpace(m.Host)), strings.TrimSpace(m.Username), strings.TrimSpace(m.From)
	if m.Host == "" && m.Username == "" && settings.Password == "" && m.From == "" {
		return catalog.MailSettings{}, nil
	}
	m.Security = cmp.Or(m.Security, catalog.StartTLS)
	m.Port = cmp.Or(m.Port, mailPorts[m.Security])
	if net.ParseIP(m.Host) == nil && (len(m.Host) > maxURLLength || !project.ValidHost(m.Host) || strings.ContainsAny(m.Host, ":*")) {
		f.add("host", "Give the mail server's name, such as smtp.example.com, with no scheme or port.")
	}
	if mailPorts[m.Security] == 0 {
		f.add("security", "The security is starttls, tls or none.")
	}
	if m.Port < 0 || m.Port > math.MaxUint16 {
		f.add("port", "A port is a number from 1 to %d.", math.MaxUint16)
	}
	if _, ok := catalog.EmailAddress(m.From); !ok {
		f.add("from", "Give the address that email comes from, such as Approxima <qa@example.com>.")
	}
	switch {
	case len(m.Username) > maxURLLength || strings.ContainsFunc(m.Username, unicode.IsControl):
		f.add("username", "This is too long for a user name, or holds a line break. Enter it again.")
	case len(settings.Password) > maxValueSize || strings.ContainsFunc(settings.Password, unicode.IsControl):
		f.add("password", "This is too long for a password, or holds a line break. Enter it again.")
	case m.Username == "":
		if settings.Password != "" {
			f.add("username", "Give the user name that this password is for.")
		}
	case m.Security == catalog.NoTLS && !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, m.Host):
		f.add("security", "A password is not sent to another machine unencrypted. Use STARTTLS or TLS, or leave out the user name.")
	case settings.Password != "":
	case len(saved.Sealed) == 0:
		f.add("password", "Give the password of this user.")
	case mailLabel(saved.MailServer) != mailLabel(*m):
		f.add("password", "Enter the password again. The stored one is sent only to the server and user that it was saved for.")
	}
	return settings, f.err()
}

// MailState reads the mail settings.
func (w *Workspace) MailState(ctx context.Context) (catalog.MailState, error) {
	saved, err := w.store.Mail(ctx)
	state := catalog.MailState{MailServer: saved.MailServer, HasPassword: len(saved.Sealed) > 0}
	inUse, source := saved.MailServer, "settings"
	if w.options.Mail.Host != "" {
		inUse, source = w.options.Mail.MailServer, "flag"
	}
	if inUse.Host != "" {
		state.InUse, state.Source = net.JoinHostPort(inUse.Host, strconv.Itoa(inUse.Port)), source
	}
	return state, err
}

// SaveMail stores the mail settings. Empty ones remove the server and its password.
func (w *Workspace) SaveMail(ctx context.Context, settings catalog.MailSettings) (catalog.MailState, error) {
	return changing(ctx, w, func(w *Workspace) (none catalog.MailState, err error) {
		saved, err := w.store.Mail(ctx)
		if err != nil {
			return none, err
		}
		if settings, err = checkMail(settings, saved); err != nil {
			return none, err
		}
		next := store.Mail{MailServer: settings.MailServer}
		if settings.Password != "" {
			if next.Sealed, err = w.Seal(ctx, mailLabel(next.MailServer), settings.Password); err != nil {
				return none, err
			}
		} else if settings.Username != "" {
			next.Sealed = saved.Sealed
		}
		if err := w.store.PutMail(ctx, next); err != nil {
			return none, err
		}
		return w.MailState(ctx)
	})
}

// Mail gives the settings to send with, password included: those that are given, checked,
// or with none given those in use. To have no server is a catalog.Refused.
func (w *Workspace) Mail(ctx context.Context, given catalog.MailSettings) (catalog.MailSettings, error) {
	saved, err := w.store.Mail(ctx)
	if err != nil {
		return given, err
	}
	settings, err := checkMail(given, saved)
	switch {
	case err != nil:
		return settings, err
	case settings.Host != "":
	case w.options.Mail.Host != "":
		return w.options.Mail, nil
	case saved.Host == "":
		return settings, catalog.Refused("No mail server is set. Enter one under Settings, or start the server with --smtp-url.")
	default:
		settings.MailServer = saved.MailServer
	}
	settings.From = cmp.Or(w.options.Mail.From, settings.From)
	if settings.Username != "" && settings.Password == "" {
		settings.Password, err = w.Unseal(mailLabel(saved.MailServer), saved.Sealed)
	}
	return settings, err
}

// checkKeyOnMail is checkKey for the mail server's password.
func (w *Workspace) checkKeyOnMail(ctx context.Context) (inUse bool, err error) {
	saved, err := w.store.Mail(ctx)
	if err != nil || len(saved.Sealed) == 0 {
		return false, err
	}
	if _, err := w.Unseal(mailLabel(saved.MailServer), saved.Sealed); err != nil {
		return true, catalog.Refused(strings.TrimSuffix(err.Error(), startAnew) + " If it is gone for good, forget the mail settings and enter them again.")
	}
	return true, nil
}
