package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/internal/session"
	"github.com/sqlc-go/sqlc-go/serve"
)

const passwordVariable = "SQLC_GO_PASSWORD"

type serveFlags struct {
	scriptFlags
	config           serve.Config
	certificate, key string
}

func serveCommand() *cobra.Command {
	flags := &serveFlags{scriptFlags: scriptFlags{backend: backend.Auto}}
	cmd := &cobra.Command{
		Use:   "serve [flags] [SETUP.sql | -e SQL | -]",
		Short: "Answer JDBC and other HiveServer2 clients",
		Long: `Serve tables over the HiveServer2 protocol, as Spark's own server does. Any statements that are given run first,
to make the views, functions and cached tables that clients share.

Clients log in with any user name and the password in $` + passwordVariable + `. Without it, one is made and printed.
They can read the tables and keep temporary objects. With --allow they may also:
` + describeRights(),
		Example: `  sqlc-go serve --data ./sales -e "CACHE TABLE orders"
  beeline -u jdbc:hive2://127.0.0.1:10000 -n me -p PASSWORD`,
		RunE: flags.run,
	}
	set, config := cmd.Flags(), &flags.config
	flags.addSetup(cmd)
	set.StringVar(&config.Address, "listen", serve.DefaultAddress, "listen on `HOST:PORT`; a host that is not loopback needs TLS")
	set.StringVar(&flags.certificate, "tls-cert", "", "encrypt with the certificate chain in this PEM `FILE`")
	set.StringVar(&flags.key, "tls-key", "", "the PEM `FILE` of the certificate's key")
	set.Func("allow", "give clients these `RIGHTS`, with commas between them", flags.allow)
	set.IntVar(&config.MaxQueries, "max-queries", serve.DefaultMaxQueries, "compute `N` statements at once, while others wait")
	set.IntVar(&config.MaxConnections, "max-connections", serve.DefaultMaxConnections, "refuse more than `N` clients at once")
	set.DurationVar(&config.IdleTimeout, "idle-timeout", serve.DefaultIdleTimeout, "close a connection that is silent for this `TIME`")
	set.DurationVar(&config.FetchTimeout, "fetch-timeout", serve.DefaultFetchTimeout, "end a statement that is left alone for this `TIME`")
	set.DurationVar(&config.Grace, "grace", serve.DefaultGrace, "after Ctrl-C or SIGTERM, give statements this `TIME` to finish")
	return cmd
}

// addSetup leaves out the default warehouse, whose tables the server was not given.
func (f *serveFlags) addSetup(cmd *cobra.Command) {
	f.add(cmd)
	f.addEngine(cmd)
	warehouse := cmd.Flags().Lookup("warehouse")
	f.warehouse, warehouse.DefValue, warehouse.Usage = "", "", "serve the tables in `DIR`, and keep created ones there"
}

func describeRights() (lines string) {
	for _, named := range session.NamedRights {
		lines += fmt.Sprintf("\n  %-12s %s", named.Name, named.Lets)
	}
	return lines
}

func (f *serveFlags) allow(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(session.NamedRights, func(named session.NamedRight) bool { return named.Name == strings.TrimSpace(name) })
		if i < 0 {
			return fmt.Errorf("there is no right called %q", name)
		}
		f.config.Allow |= session.NamedRights[i].Right
	}
	return nil
}

func (f *serveFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.configure(cmd); err != nil {
		return err
	}
	if len(args) == 0 && !cmd.Flags().Changed("execute") {
		cobra.CheckErr(cmd.Flags().Set("execute", ""))
	}
	setup, err := f.open(cmd, args)
	if err != nil {
		return err
	}
	defer setup.engine.Close(cmd.Context())
	server, err := serve.Listen(setup.engine.Handle(), f.config)
	if errors.Is(err, serve.ErrNeedsTLS) {
		return cli.Usagef("--listen %v; add --tls-cert and --tls-key", err)
	} else if err != nil {
		return cli.Usagef("cannot serve: %v", err)
	}
	if _, err := setup.engine.Exec(cmd.Context(), setup.source, setup.params); err != nil {
		return err
	}
	if f.config.Password == "" {
		fmt.Println("Password:", server.Password())
	}
	fmt.Println("Listening on", server.URL())
	server.Serve(cmd.Context())
	return nil
}

func (f *serveFlags) configure(cmd *cobra.Command) error {
	config := &f.config
	config.Password, config.Logger = os.Getenv(passwordVariable), slog.New(slog.NewTextHandler(os.Stderr, nil))
	switch {
	case min(config.MaxQueries, config.MaxConnections) <= 0 || min(config.IdleTimeout, config.FetchTimeout, config.Grace) <= 0:
		return cli.Usagef("each limit and time must be above zero")
	case config.Allow&serve.Write != 0 && !cmd.Flags().Changed("warehouse") && f.metastore == "":
		return cli.Usagef("--allow write needs --warehouse DIR for created tables, or --warehouse '' to lose them at exit")
	case (f.certificate == "") != (f.key == ""):
		return cli.Usagef("--tls-cert and --tls-key go together")
	case f.certificate == "":
		return nil
	}
	pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
	if err != nil {
		return cli.Usagef("--tls-cert and --tls-key: %v", err)
	}
	config.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	return nil
}
