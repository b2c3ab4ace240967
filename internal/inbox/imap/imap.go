// Package imap lets package inbox read a folder over IMAP, which it never changes. Import it for that effect alone.
package imap

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"approxima/internal/inbox"
	"approxima/internal/journey"
)

const (
	answerTime = 30 * time.Second
	// maxNew bounds the messages that one run downloads.
	maxNew = 200
)

func init() { inbox.DialIMAP = dial }

type folder struct {
	client *imapclient.Client
	name   string
	// validity changes when the server numbers its messages anew.
	validity uint32
	read     map[imap.UID]inbox.Message
}

func dial(ctx context.Context, written string) (inbox.Mailbox, func(), error) {
	address, err := url.Parse(strings.TrimSpace(written))
	if err != nil || address.Scheme != "imaps" && address.Scheme != "imap" || address.Hostname() == "" || address.User == nil || address.Fragment != "" || strings.Contains(address.Path, "@") {
		return nil, nil, errors.New("its address is not like imaps://USER:PASSWORD@HOST/FOLDER. Percent-encode any / ? # or % in the password")
	}
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	client, err := connect(ctx, address)
	if err != nil {
		return nil, nil, err
	}
	f := &folder{client: client, name: cmp.Or(strings.TrimPrefix(address.Path, "/"), "INBOX"), read: map[imap.UID]inbox.Message{}}
	defer f.within(ctx)()
	password, _ := address.User.Password()
	if err := client.Login(address.User.Username(), password).Wait(); err != nil {
		f.hangUp()
		return nil, nil, fmt.Errorf("signing in: %w", err)
	}
	return f, f.hangUp, nil
}

// connect encrypts the connection, unless it is a plain one on loopback.
func connect(ctx context.Context, address *url.URL) (*imapclient.Client, error) {
	port := cmp.Or(address.Port(), map[string]string{"imaps": "993", "imap": "143"}[address.Scheme])
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), port))
	if err != nil {
		return nil, err
	}
	encryption := &tls.Config{ServerName: address.Hostname()}
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	switch {
	case address.Scheme == "imaps":
		secured := tls.Client(connection, encryption)
		if err := secured.HandshakeContext(ctx); err != nil {
			return nil, errors.Join(err, connection.Close())
		}
		return imapclient.New(secured, nil), nil
	case journey.Loopback(address.Hostname()):
		return imapclient.New(connection, nil), nil
	default:
		return imapclient.NewStartTLS(connection, &imapclient.Options{TLSConfig: encryption})
	}
}

func (f *folder) hangUp() { _ = f.client.Close() } // Nothing was written, so nothing can be lost.

// within hangs up if ctx ends or the server is silent before the returned function is called.
func (f *folder) within(ctx context.Context) func() {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	stop := context.AfterFunc(ctx, f.hangUp)
	return func() {
		stop()
		cancel()
	}
}

func (f *folder) Latest(ctx context.Context) (uint64, error) {
	defer f.within(ctx)()
	state, err := f.client.Select(f.name, &imap.SelectOptions{ReadOnly: true}).Wait()
	switch {
	case err != nil:
		return 0, fmt.Errorf("opening the folder %s: %w", f.name, err)
	case state.UIDNext == 0 || f.validity != 0 && f.validity != state.UIDValidity:
		return 0, errors.New("the server does not keep its messages' numbers, so new ones cannot be told from old")
	}
	f.validity = state.UIDValidity
	return uint64(state.UIDNext) - 1, nil
}

func (f *folder) After(ctx context.Context, number uint64, recipient string) ([]inbox.Message, error) {
	latest, err := f.Latest(ctx)
	if err != nil || latest <= number {
		return nil, err
	}
	defer f.within(ctx)()
	// Servers search headers by words and with delay, so the recipients are compared here.
	headers := &imap.FetchItemBodySection{Peek: true, Specifier: imap.PartSpecifierHeader, HeaderFields: []string{"To", "Cc", "Delivered-To", "X-Original-To"}}
	arrived, err := f.fetch(imap.UIDSet{{Start: imap.UID(number + 1), Stop: imap.UID(latest)}}, headers)
	if err != nil {
		return nil, err
	}
	var messages []inbox.Message
	for _, header := range arrived {
		if uid := imap.UID(header.Number); slices.Contains(header.To, recipient) {
			if err := f.download(uid); err != nil {
				return nil, err
			}
			messages = append(messages, f.read[uid])
		}
	}
	return messages, nil
}

func (f *folder) download(uid imap.UID) error {
	if _, isRead := f.read[uid]; isRead {
		return nil
	}
	if len(f.read) >= maxNew {
		return fmt.Errorf("the run has had more than its limit of %d messages", maxNew)
	}
	whole, err := f.fetch(imap.UIDSetNum(uid), &imap.FetchItemBodySection{Peek: true, Partial: &imap.SectionPartial{Size: inbox.MaxMessage}})
	if err != nil || len(whole) == 0 {
		return cmp.Or(err, errors.New("a message was deleted while it was being read"))
	}
	f.read[uid] = whole[0]
	return nil
}

func (f *folder) fetch(uids imap.UIDSet, section *imap.FetchItemBodySection) ([]inbox.Message, error) {
	fetched, err := f.client.Fetch(uids, &imap.FetchOptions{UID: true, BodySection: []*imap.FetchItemBodySection{section}}).Collect()
	var messages []inbox.Message
	for _, each := range fetched {
		for _, body := range each.BodySection {
			m := inbox.Parse(bytes.NewReader(body.Bytes))
			m.Number = uint64(each.UID)
			messages = append(messages, m)
		}
	}
	slices.SortFunc(messages, func(a, b inbox.Message) int { return cmp.Compare(a.Number, b.Number) })
	return messages, err
}
