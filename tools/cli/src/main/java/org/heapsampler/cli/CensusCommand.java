// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import com.google.gson.JsonArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.heapsampler.analysis.Caveats;
import org.heapsampler.analysis.HolderTree;
import org.heapsampler.analysis.Json;
import org.heapsampler.analysis.Recordings;
import org.heapsampler.api.Event;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "census",
    description = "Counts what is in a JVM's heap now, and prints the largest holders.")
final class CensusCommand implements Callable<Integer> {
  private static final int HOLDERS = 10;

  private final Console console;

  @Parameters(
      paramLabel = "PID|FILE",
      description = "A running JVM, which `jcmd -l` lists; or a saved census, to print it again.")
  String source = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "A file, or a folder for the default name, census-<pid>-<time>.pb.gz.")
  @Nullable String output;

  @Option(
      names = "--paths-limit",
      paramLabel = "TIME",
      description = "The longest pause. Default: none, it runs to the end.")
  @Nullable Duration pathsLimit;

  @Mixin ListingOptions listing = new ListingOptions();
  @Mixin AppOption app = new AppOption();

  CensusCommand(Console console) {
    this.console = console;
  }

  /**
   * Returns the command for the words {@code census PID} or {@code census PID -o FILE}. Loading the
   * parser would take longer than many a census.
   */
  static Optional<CensusCommand> ofPlainWords(List<String> words, Console console) {
    boolean hasFile =
        words.size() == 4 && words.get(2).equals("-o") && !words.get(3).startsWith("-");
    if (!(words.size() == 2 || hasFile) || !words.get(0).equals("census") || !isPid(words.get(1))) {
      return Optional.empty();
    }
    CensusCommand command = new CensusCommand(console);
    command.source = words.get(1);
    command.output = hasFile ? words.get(3) : null;
    return Optional.of(command);
  }

  private static boolean isPid(String word) {
    return word.strip().matches("\\d{1,18}");
  }

  @Override
  public Integer call() throws IOException {
    if (isPid(source)) {
      take(Long.parseLong(source.strip()));
      return ExitCode.OK;
    }
    if (output != null || pathsLimit != null) {
      console.error("-o and --paths-limit need a process id, and '" + source + "' is not one");
      return ExitCode.USAGE;
    }
    if (source.isBlank() || !Files.exists(Path.of(source))) {
      console.error(
          "'" + source + "' is neither a process id nor a file; `jcmd -l` lists the JVMs");
      return ExitCode.SOFTWARE;
    }
    List<Path> files = List.of(Path.of(source));
    print(
        app.applyTo(
            EventOption.select(
                Optional.of(Event.CENSUS), Recordings.of(Inputs.latest(files)).latest(), files)));
    return ExitCode.OK;
  }

  private void take(long pid) throws IOException {
    HeapSampler sampler = HeapSampler.attach(pid);
    ProfileName name = ProfileName.parse(output == null ? "" : output, Event.CENSUS);
    Outputs.prepare(name.file(pid, Instant.now()));
    byte[] census = CensusTaker.take(sampler, Optional.ofNullable(pathsLimit));
    Path file = name.file(pid, Instant.now());
    Outputs.write(file, census, Outputs.PRIVATE);
    print(app.applyIfFound(List.of(Profile.read(census)), console));
    String wrote = "Wrote " + file.toAbsolutePath().normalize();
    if (listing.json) {
      console.note(wrote);
    } else {
      console.print(List.of(wrote));
    }
  }

  private void print(List<Profile> censuses) throws IOException {
    JsonArray json = new JsonArray();
    for (Profile census : censuses) {
      if (listing.json) {
        HolderTree tree = HolderTree.of(census);
        json.addAll(Json.array(tree.holders(), listing.limit(), node -> Json.of(node, tree)));
        console.notes(Caveats.of(List.of(census)));
        console.notes(tree.notes());
      } else {
        console.print(CensusText.of(census, listing.limitOr(HOLDERS)));
      }
    }
    if (listing.json) {
      console.print(json);
    }
  }
}
