package agent

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"approxima/internal/datacheck"
	"approxima/internal/form"
	"approxima/internal/journey"
)

var (
	_, _ = leaf((*step).cookie), leaf((*step).clearKept)
	_    = leaf(func(s *step, ctx context.Context, fields *form.LocalStorage) error {
		return s.storageItem(ctx, fields.Item())
	})
	_ = leaf(func(s *step, ctx context.Context, fields *form.SessionStorage) error {
		return s.storageItem(ctx, fields.Item())
	})
)

// keeper is a place where the browser keeps things for the app. Each of its functions gets an allowed address.
type keeper struct {
	// address is that of the page unless it is given.
	address string
	read    func(probe journey.Probe, address string) (value *string, isSecret bool, err error)
	set     func(probe journey.Probe, address, value string) error
	remove  func(probe journey.Probe, address string) error
}

func (s *step) cookie(ctx context.Context, fields *form.Cookie) error {
	item := fields.Item()
	err := s.fillAll(&item.Name)
	place := keeper{
		read: func(probe journey.Probe, address string) (*string, bool, error) {
			cookies, err := probe.Cookies(address)
			if at := slices.IndexFunc(cookies, func(c *http.Cookie) bool { return c.Name == item.Name }); at >= 0 {
				return &cookies[at].Value, cookies[at].HttpOnly, err
			}
			return nil, false, err
		},
		remove: func(probe journey.Probe, address string) error {
			return probe.DeleteCookies(func(c *http.Cookie) bool { return c.Name == item.Name && goesToHostOf(c, address) })
		},
		set: func(probe journey.Probe, address, value string) error {
			cookies, err := probe.Cookies(address)
			if err != nil {
				return err
			}
			// One that is there is replaced, since the app might go on reading it beside a namesake.
			cookies = slices.DeleteFunc(cookies, func(c *http.Cookie) bool { return c.Name != item.Name })
			if len(cookies) == 0 {
				cookies = []*http.Cookie{{Name: item.Name, Path: "/"}}
			}
			for _, c := range cookies {
				if c.Value, c.HttpOnly = value, c.HttpOnly || fields.HTTPOnly; !strings.HasPrefix(c.Domain, ".") {
					c.Domain = ""
				}
				err = cmp.Or(err, probe.SetCookie(address, c))
			}
			return err
		},
	}
	if err == nil && fields.URL != "" {
		place.address, err = s.fillAddress(fields.URL)
	}
	if err != nil {
		return err
	}
	return s.useItem(ctx, item, place)
}

func goesToHostOf(cookie *http.Cookie, address string) bool {
	parsed, err := url.Parse(originPart.FindString(address))
	if err != nil {
		return false
	}
	host := strings.ToLower(parsed.Hostname())
	return host == strings.Trim(cookie.Domain, "[]") || strings.HasPrefix(cookie.Domain, ".") && strings.HasSuffix("."+host, cookie.Domain)
}

func (s *step) storageItem(ctx context.Context, item form.Item) error {
	if err := s.fillAll(&item.Name); err != nil {
		return err
	}
	return s.useItem(ctx, item, keeper{
		read: func(probe journey.Probe, _ string) (*string, bool, error) {
			value, err := probe.Storage(item.Place, "getItem", item.Name)
			return value, false, err
		},
		set: func(probe journey.Probe, _, value string) error {
			_, err := probe.Storage(item.Place, "setItem", item.Name, value)
			return err
		},
		remove: func(probe journey.Probe, _ string) error {
			_, err := probe.Storage(item.Place, "removeItem", item.Name)
			return err
		},
	})
}

func (s *step) clearKept(ctx context.Context, fields *form.Clear) error {
	return s.changeKept(ctx, "", func(probe journey.Probe, address string) error {
		if fields.Clear == "cookies" {
			return probe.DeleteCookies(func(c *http.Cookie) bool {
				return goesToHostOf(c, address) || s.allows("http://"+strings.TrimPrefix(c.Domain, "."))
			})
		}
		_, err := probe.Storage(fields.Clear, "clear")
		return err
	})
}

// allowedAddress is the given one or else the page's, if that is the app's.
func (s *step) allowedAddress(probe journey.Probe, address string) (_ string, err error) {
	if address == "" {
		if address, err = probe.Address(); err != nil {
			return "", err
		}
	}
	if origin := originPart.FindString(address); !s.allows(origin) {
		return "", errors.New(hostRefusal("cookies and storage may not be used on", address))
	}
	return address, nil
}

func (s *step) changeKept(ctx context.Context, address string, change func(journey.Probe, string) error) error {
	if err := s.act(ctx); err != nil {
		return err
	}
	return s.await(ctx, false, func(probe journey.Probe, _ *journey.Evidence) error {
		allowed, err := s.allowedAddress(probe, address)
		if err != nil {
			return err
		}
		return change(probe, allowed)
	})
}

func (s *step) useItem(ctx context.Context, item form.Item, place keeper) error {
	if item.Delete {
		return s.changeKept(ctx, place.address, place.remove)
	}
	if item.Set != nil {
		value, err := s.fill(*item.Set)
		if err != nil {
			return err
		}
		return s.changeKept(ctx, place.address, func(probe journey.Probe, address string) error { return place.set(probe, address, value) })
	}
	expected := item.Expect
	if expected == nil {
		expected = form.Value(`{"exists": true}`)
	}
	_, ifMissing := datacheck.CheckText("", nil, expected, s.lookup)
	return s.await(ctx, ifMissing == nil, func(probe journey.Probe, evidence *journey.Evidence) error {
		address, err := s.allowedAddress(probe, place.address)
		if err != nil {
			return err
		}
		value, isSecret, err := place.read(probe, address)
		if err != nil {
			return err
		}
		isSecret = isSecret || namesSecret(item.Name) || namesSecret(item.Save)
		findings, err := datacheck.CheckText(item.Noun(), value, expected, s.lookup)
		for _, finding := range findings {
			if isSecret {
				finding = finding.Hidden()
			}
			evidence.Expected, evidence.Seen, err = finding.Expected, finding.Seen, finding.Err()
		}
		switch {
		case err != nil || item.Save == "":
			return err
		case value == nil:
			return unmet(item.Noun() + " is not there to be saved")
		case isSecret:
			s.defineSecret(item.Save, *value)
		default:
			s.define(item.Save, *value)
		}
		return nil
	})
}
