package device

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

const description = `Watch a camera with a Seelatch pack, and switch GPIO lines.

Examples:

	sudo seelatchd setup --pin GPIO17 --active-low
	seelatchd --pack cat.pack --pin cat=GPIO17 --active-low
	seelatchd --pack cat.pack --source frames/ --pin cat=GPIO17 --dry-run
	seelatchd --listen 127.0.0.1:8080
	seelatchd --config /etc/seelatch/seelatch.toml

'seelatchd run --help' lists the flags.`

type commands struct {
	Run     runCommand     `cmd:"" default:"withargs" help:"Watch, and print events as JSON lines. This is the default."`
	Setup   setupCommand   `cmd:"" help:"Get ready to be taught from a phone: declare the outputs, turn the page on, and start the service."`
	Check   checkCommand   `cmd:"" help:"Check the config, pack, camera and pins, and switch nothing."`
	Cameras camerasCommand `cmd:"" help:"List the attached cameras."`
	Pin     pinCommand     `cmd:"" help:"Switch one line on and off, or read one, to test the wiring."`
	Safe    safeCommand    `cmd:"" help:"Put the outputs at their safe levels, after a daemon has been killed."`
	Bench   benchCommand   `cmd:"" help:"Time detection on a folder of frames."`

	LearnWorker learnWorkerCommand `cmd:"" hidden:""`

	Version bool `help:"Print the version."`
}

// command is what each of the commands is.
type command interface{ Run(p *process) error }

// dispatch takes kong's steps one by one. Its Parse, Validate and Run look methods up by name, which makes the linker
// keep every method of every library: 3 MB more of program, and 2 MB more of resident memory.
func (p *process) dispatch(args []string) error {
	parser, err := kong.New(new(commands), kong.Name("seelatchd"), kong.Description(description),
		kong.Writers(p.stdout, p.stderr), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if err != nil {
		return err
	}
	line, err := kong.Trace(parser, args)
	if err != nil {
		return err
	}
	switch {
	case line.Error != nil:
		err = line.Error
	case given(line, "help"):
		return line.PrintUsage(false)
	case given(line, "version"):
		_, err = fmt.Fprintln(p.stdout, "seelatchd", p.version)
		return err
	default:
		err = apply(line)
	}
	if err != nil {
		return usagef("%v (see seelatchd --help)", err)
	}
	return line.Selected().Target.Addr().Interface().(command).Run(p)
}

func given(line *kong.Context, flag string) bool {
	return slices.ContainsFunc(line.Path, func(step *kong.Path) bool { return step.Flag != nil && step.Flag.Name == flag })
}

// apply fills in the chosen command, and checks the tags required, enum and arg.
func apply(line *kong.Context) error {
	if err := line.Reset(); err != nil {
		return err
	}
	if _, err := line.Apply(); err != nil {
		return err
	}
	for _, value := range line.Selected().Values() {
		switch {
		case value.Required && !value.Set:
			return errors.New(value.Summary() + " is missing")
		case value.Enum != "" && !value.EnumMap()[value.Target.String()]:
			return fmt.Errorf("%s must be %s, not %q", value.ShortSummary(), strings.Join(value.EnumSlice(), " or "), value.Target)
		}
	}
	return nil
}
