package cli

import (
	"fmt"
	"log/slog"

	"github.com/spf13/pflag"
)

type logFlags struct{ format, level string }

func (f *logFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.format, "log-format", "text", "`FORMAT` of the log, text or json")
	flags.StringVar(&f.level, "log-level", "info", "the least `LEVEL` that is logged: debug (each request), info, warn or error")
}

// logger writes to standard error, with all text redacted.
func (p *program) logger(f logFlags) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(f.level)) != nil {
		return nil, fmt.Errorf("--log-level %q is not debug, info, warn or error", f.level)
	}
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attribute slog.Attr) slog.Attr {
		if kind := attribute.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			return slog.String(attribute.Key, p.redactor.Redact(attribute.Value.String()))
		}
		return attribute
	}}
	switch f.format {
	case "text":
		return slog.New(slog.NewTextHandler(p.stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(p.stderr, options)), nil
	default:
		return nil, fmt.Errorf("--log-format %q is not text or json", f.format)
	}
}
