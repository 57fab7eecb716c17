package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/cluster"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/generate"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

type submitFlags struct {
	queryFlags
	spark   cluster.Options
	spread  coordinator.Options
	tasks   uint
	logFile string
}

func submitCommand() *cobra.Command {
	flags := &submitFlags{queryFlags: queryFlags{scriptFlags: scriptFlags{backend: backend.Auto}}, spread: coordinator.Defaults}
	cmd := &cobra.Command{
		Use:   "submit --master URL [flags] (FILE.sql | -e SQL | -)",
		Short: "Run statements on a Spark cluster",
		Long: `Run statements as query does, with their tasks on a Spark cluster. They are compiled to a static program,
which spark-submit ships, so the workers need no Go. GOOS and GOARCH say what kind of machine they are.
Every worker must see the tables' files at the same paths. In the folder of a Go package, SQL can call its functions.`,
		Example: `  sqlc-go submit --master spark://head:7077 --data /mnt/sales report.sql
  sqlc-go submit --master yarn --conf spark.executor.instances=20 --table t=s3://logs/2026 -e "SELECT count(*) FROM t"`,
		RunE: flags.run,
	}
	set := cmd.Flags()
	set.StringVar(&flags.spark.Master, "master", "", "the `URL` of Spark's master, as for spark-submit")
	set.UintVar(&flags.tasks, "tasks", 0, "give a stage at most `N` tasks (default: one for each of the cluster's cores)")
	set.Func("task-size", "give a task at least `SIZE` of input (default "+memory.FormatSize(flags.spread.TaskBytes)+")",
		func(text string) (err error) {
			flags.spread.TaskBytes, err = memory.ParseSize(text)
			return err
		})
	flags.addBroadcastLimit(cmd)
	set.StringVar(&flags.logFile, "spark-log", "", "write what Spark prints to `FILE`")
	flags.add(cmd)
	flags.addResults(cmd)
	set.Lookup("conf").Usage = "give Spark a setting, as `KEY=VALUE`"
	set.Lookup("memory-limit").Usage = "have each task move rows to disk to stay within `SIZE` (default: its share of an executor)"
	cobra.CheckErr(set.MarkHidden("threads")) // a task has one
	return cmd
}

func (f *scriptFlags) addBroadcastLimit(cmd *cobra.Command) {
	usage := "on a cluster, send a side of a join to every task if it is within `SIZE`; 0 turns that off (default " +
		memory.FormatSize(coordinator.Defaults.BroadcastBytes) + ")"
	cmd.Flags().Func("broadcast-limit", usage, func(text string) error {
		_, err := backend.ParseBroadcastLimit(text)
		f.settings = append(f.settings, backend.BroadcastKey+"="+text)
		return err
	})
}

func (f *submitFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.configure(); err != nil {
		return err
	}
	if f.logFile != "" {
		log, err := os.OpenFile(f.logFile, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return sqlerr.Wrap(err, "TASK_WRITE_FAILED", "cannot write --spark-log")
		}
		defer log.Close()
		f.spark.Log = log
	}
	builder, errs := generate.TasksIn(cmd.Context(), ".")
	for _, err := range errs {
		cli.Report(err)
	}
	if len(errs) > 0 {
		return cli.ErrReported
	}
	var s script
	var running ir.Span
	f.spark.Build = builder.Build
	f.spark.Waiting = func() {
		fmt.Fprintln(os.Stderr, "\nWaiting for Spark to grant an executor: the cluster is busy, or no worker has the cores and memory asked for.")
	}
	f.spark.Rehearse = func(ctx context.Context) coordinator.Code { return f.rehearse(ctx, s, running) }
	spark := cluster.New(f.spark)
	defer spark.Close()
	f.spread.Cluster, f.cluster, f.functions = spark, &f.spread, builder.Functions
	s, err := f.open(cmd, args)
	if err != nil {
		return err
	}
	defer s.engine.Close(cmd.Context())
	s.starting = func(text ir.Span) { running = text }
	return f.WithResults(outputProviders, func(results *cli.Results) error { return f.runAll(cmd.Context(), s, results) })
}

// configure hands on the flags that are for tasks, and the settings of Spark SQL that are for this session.
func (f *submitFlags) configure() error {
	if f.spark.Master == "" {
		return cli.Usagef("name the cluster with --master URL")
	}
	for _, pair := range f.conf {
		if key, _, ok := strings.Cut(pair, "="); !ok || key == "" {
			return errConfForm()
		}
	}
	f.spark.Conf, f.conf = f.conf, ofSparkSQL(f.conf)
	f.spark.Tasks, f.spark.MemoryLimit, f.MemoryLimit = int(f.tasks), f.MemoryLimit, 0
	return nil
}

// rehearse plans the rest of a script in a session of its own.
func (f *submitFlags) rehearse(ctx context.Context, s script, running ir.Span) coordinator.Code {
	flags := f.scriptFlags
	flags.building = true
	planner, err := flags.session(ctx)
	if err != nil {
		return coordinator.Code{}
	}
	defer planner.Close(ctx)
	return planner.Rehearse(ctx, s.source, running.Start, s.params)
}
