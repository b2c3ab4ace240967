package runner

import (
	"bytes"
	"io"
	"io/fs"
)

// shelf is where a record keeps its files.
type shelf interface {
	Create(key string) (io.WriteCloser, error)
	Put(key string, content []byte) error
	Read(key string) ([]byte, error)
	Finish(keys ...string)
}

// parcel is a worker's shelf. Pictures are sent at once. Logs stay in memory until their
// last redaction, since a line may hold a password that is not yet known as one.
type parcel struct {
	send func(key string, content []byte) error
	logs map[string]*heldLog
}

type heldLog struct{ bytes.Buffer }

func (*heldLog) Close() error { return nil }

func (p *parcel) Create(key string) (io.WriteCloser, error) {
	p.logs[key] = &heldLog{}
	return p.logs[key], nil
}

func (p *parcel) Put(key string, content []byte) error {
	if p.logs[key] == nil {
		return p.send(key, content)
	}
	p.logs[key] = &heldLog{*bytes.NewBuffer(content)}
	return nil
}

func (p *parcel) Read(key string) ([]byte, error) {
	if p.logs[key] == nil {
		return nil, fs.ErrNotExist
	}
	return p.logs[key].Bytes(), nil
}

// Finish leaves the sending of logs to sendLog.
func (*parcel) Finish(...string) {}

// sendLog sends the log that a closed record's result names, and takes the name away if it cannot.
func (p *parcel) sendLog(key *string, record *record) {
	if *key == "" {
		return
	}
	if err := p.send(*key, p.logs[*key].Bytes()); err != nil {
		*key = ""
		record.lost("a log", err)
	}
}
