// Package drivers gives package database its drivers. Import it for that effect alone.
package drivers

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	mssql "github.com/microsoft/go-mssqldb"
	ora "github.com/sijms/go-ora/v2"
	_ "modernc.org/sqlite" // It registers "sqlite".

	"approxima/internal/database"
)

// readOnlyState is the SQLSTATE of a write in a read-only transaction.
const readOnlyState = "25006"

// errOptions stands in for the drivers' own errors, which may quote the address.
var errOptions = errors.New("the driver does not accept the options in its address, or cannot read a file that they name")

func init() {
	postgres := database.Driver{
		Dialect: database.PostgreSQL, Open: openPostgres,
		Harmless: []string{"sslmode", "sslnegotiation", "channel_binding", "connect_timeout", "application_name", "search_path", "timezone", "options", "target_session_attrs"},
		RefusedWrite: func(err error) bool {
			refusal, is := errors.AsType[*pgconn.PgError](err)
			return is && refusal.Code == readOnlyState
		},
	}
	maria := database.Driver{
		Dialect: database.MySQL, Open: openMySQL, Harmless: []string{"tls", "charset", "collation", "timeout", "time_zone", "parsetime"},
		RefusedWrite: func(err error) bool {
			refusal, is := errors.AsType[*mysql.MySQLError](err)
			return is && string(refusal.SQLState[:]) == readOnlyState
		},
	}
	database.Drivers = map[string]database.Driver{
		"postgres": postgres, "postgresql": postgres, "mysql": maria, "mariadb": maria,
		"sqlserver": {Dialect: database.SQLServer, Open: openSQLServer, Harmless: []string{"database", "encrypt", "trustservercertificate", "hostnameincertificate", "app name"}},
		"oracle":    {Dialect: database.Oracle, Open: openOracle, Harmless: []string{"sid", "ssl", "ssl verify", "timeout"}},
		"sqlite":    {Dialect: database.SQLite, Open: func(address *url.URL) (*sql.DB, error) { return sql.Open("sqlite", address.String()) }},
	}
}

// openPostgres names every setting that pgx would otherwise take from PG* variables and the home folder.
func openPostgres(address *url.URL) (*sql.DB, error) {
	password, _ := address.User.Password()
	settings := map[string]string{
		"host": address.Hostname(), "port": cmp.Or(address.Port(), "5432"), "user": address.User.Username(), "password": password,
		"dbname": strings.TrimPrefix(address.Path, "/"), "sslmode": "prefer", "target_session_attrs": "any", "application_name": "approxima",
		"passfile": "", "sslcert": "", "sslkey": "", "sslrootcert": "", "sslpassword": "",
	}
	for option, values := range address.Query() {
		settings[strings.ToLower(option)] = values[0]
	}
	var written strings.Builder
	for key, value := range settings {
		fmt.Fprintf(&written, "%s='%s' ", key, strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value))
	}
	config, err := pgx.ParseConfig(written.String())
	if err != nil {
		return nil, errOptions
	}
	for key := range config.RuntimeParams {
		if _, isGiven := settings[key]; !isGiven {
			delete(config.RuntimeParams, key)
		}
	}
	return stdlib.OpenDB(*config), nil
}

func openMySQL(address *url.URL) (*sql.DB, error) {
	options := address.Query()
	socket := options.Get("socket")
	options.Del("socket")
	config, err := mysql.ParseDSN("/?" + options.Encode())
	if err != nil {
		return nil, errOptions
	}
	config.Net, config.Addr = "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "3306"))
	if socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	config.User, config.DBName = address.User.Username(), strings.TrimPrefix(address.Path, "/")
	config.Passwd, _ = address.User.Password()
	// The connector makes it anew, for the right host.
	config.TLS = nil
	// As on the other databases, a row that already has the new value counts as affected.
	config.ClientFoundRows = true
	config.ParseTime, config.InterpolateParams, config.MultiStatements, config.Logger = true, false, false, &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, errOptions
	}
	return sql.OpenDB(connector), nil
}

func openSQLServer(address *url.URL) (*sql.DB, error) {
	connector, err := mssql.NewConnector(address.String())
	if err != nil {
		return nil, errOptions
	}
	return sql.OpenDB(connector), nil
}

func openOracle(address *url.URL) (*sql.DB, error) {
	// Without one, the driver signs in as the user of this machine.
	if password, _ := address.User.Password(); password == "" {
		return nil, errors.New("its address has no password. Write it like oracle://USER:PASSWORD@HOST:1521/SERVICE")
	}
	return sql.OpenDB(ora.NewConnector(address.String())), nil
}
