// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.heapsampler.analysis.Report;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Writes one offline page: leak suspects, flame graph and tables.")
final class ReportCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Profiles, or folders of them.")
  List<Path> files = List.of();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "X.html",
      description = "Default: heap-report.html.")
  Path output = Path.of("heap-report.html");

  @Option(names = "--base", paramLabel = "FILE", description = "Show the changes since this.")
  List<Path> base = new ArrayList<>();

  @Mixin SumOption sum = new SumOption();

  @Mixin AppOption app = new AppOption();

  ReportCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    // `report -o *.pb.gz` is an easy slip, and would destroy the first profile.
    if (Files.exists(output) && Inputs.isNamedLikeProfile(output)) {
      console.error("-o " + output + " would overwrite a profile; name an .html file");
      return ExitCode.USAGE;
    }
    StringWriter page = new StringWriter();
    Report.of(title(), app.applyTo(sum.applyTo(Inputs.series(files))))
        .comparedWith(app.applyTo(sum.applyTo(Inputs.latest(base))))
        .write(page);
    Outputs.write(output, page.toString().getBytes(StandardCharsets.UTF_8), Outputs.ORDINARY);
    console.print(List.of(output.toAbsolutePath().normalize().toString()));
    return ExitCode.OK;
  }

  private String title() {
    return base.isEmpty() ? describe(files) : describe(files) + " against " + describe(base);
  }

  /** Gives no folders, since the page is passed around. */
  private static String describe(List<Path> paths) {
    String first = String.valueOf(paths.get(0).toAbsolutePath().normalize().getFileName());
    return paths.size() == 1 ? first : first + " and " + (paths.size() - 1) + " more";
  }
}
