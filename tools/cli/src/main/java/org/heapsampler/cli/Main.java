// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.analysis.MissingDataException;
import org.heapsampler.api.Event;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.SampleType;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point: picks the command, and turns failures into one line and an exit status. */
@Command(
    name = "heapsampler",
    description = "Shows where a Java program's memory goes, and what leaks.",
    footer = {
      "",
      "A FILE may be a folder of profiles. To begin:",
      "  heapsampler run -- java -jar app.jar",
      "  heapsampler census PID",
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Main() {}

  /** Exits with 0, with 1 for a failed check or failed work, or with 2 for wrong usage. */
  public static void main(String[] args) {
    Interruption.exit(execute(args, writer(FileDescriptor.out), writer(FileDescriptor.err)));
  }

  static int execute(String[] args, Writer out, Writer err) {
    Console console = new Console(out, err);
    try {
      Optional<CensusCommand> plain = CensusCommand.ofPlainWords(List.of(args), console);
      int status = plain.isPresent() ? plain.get().call() : parseAndExecute(args, console, err);
      out.flush();
      return status;
    } catch (IOException | RuntimeException e) {
      return failed(e, console);
    } catch (OutOfMemoryError e) {
      console.error("not enough memory for these profiles; give fewer, or use a larger machine");
      return ExitCode.SOFTWARE;
    }
  }

  private static int parseAndExecute(String[] args, Console console, Writer err) {
    CommandLine line = new CommandLine(new Main());
    Map<String, Supplier<Object>> commands = commands(console);
    // Reading a command's annotations takes much of a short run, so only the named one is read.
    boolean isNamed = args.length > 0 && commands.containsKey(args[0]);
    for (String name : isNamed ? Set.of(args[0]) : commands.keySet()) {
      line.addSubcommand(Objects.requireNonNull(commands.get(name)).get());
    }
    line.getCommandSpec()
        .version("heapsampler " + Main.class.getPackage().getImplementationVersion());
    line.setExpandAtFiles(false)
        .setOut(new PrintWriter(console.out()))
        .setErr(new PrintWriter(err))
        .registerConverter(SampleType.class, text -> Values.choice(SampleType.class, text))
        .registerConverter(Grouping.class, text -> Values.choice(Grouping.class, text))
        .registerConverter(Event.class, text -> Values.choice(Event.class, text))
        .registerConverter(Duration.class, Values::duration)
        .registerConverter(GrowthLimit.class, GrowthLimit::parse)
        .setParameterExceptionHandler((e, unused) -> wrongUsage(e, console))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(e, console));

    if (args.length == 0) {
      line.usage(line.getErr());
      return ExitCode.USAGE;
    }
    return line.execute(args);
  }

  private static Map<String, Supplier<Object>> commands(Console console) {
    Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
    commands.put("run", () -> new CommandLine(new RunCommand(console)).setStopAtPositional(true));
    commands.put("record", () -> new RecordCommand(console));

    commands.put("census", () -> new CensusCommand(console));
    commands.put("top", () -> new TopCommand(console));

    commands.put("leaks", () -> new LeaksCommand(console));
    commands.put("diff", () -> new DiffCommand(console));
    commands.put("report", () -> new ReportCommand(console));
    commands.put("convert", () -> new ConvertCommand(console));
    return commands;
  }

  private static int wrongUsage(ParameterException e, Console console) {
    CommandLine command = e.getCommandLine();
    if (command.getParent() == null && e instanceof UnmatchedArgumentException unknown) {
      console.error(
          "'%s' is not one of the commands %s"
              .formatted(unknown.getUnmatched().get(0), command.getSubcommands().keySet()));
    } else {
      console.error(String.valueOf(e.getMessage()));
    }
    console.note("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    return ExitCode.USAGE;
  }

  private static int failed(Exception e, Console console) {
    if ("Broken pipe".equals(e.getMessage())) {
      return ExitCode.SOFTWARE; // The reader, such as `head`, has seen enough.
    }
    boolean expected =
        e instanceof IOException
            || e instanceof HeapSamplerException
            || e instanceof MissingDataException;
    console.error(
        expected
            ? String.valueOf(e.getMessage())
            : "internal error: "
                + e
                + " at "
                + Arrays.stream(e.getStackTrace())
                    .findFirst()
                    .map(Object::toString)
                    .orElse("an unknown place"));
    return ExitCode.SOFTWARE;
  }

  private static Writer writer(FileDescriptor stream) {
    return new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8));
  }
}
