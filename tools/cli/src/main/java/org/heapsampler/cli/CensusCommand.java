// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import org.heapsampler.api.Profile;
import java.nio.file.Path;
import picocli.CommandLine.Option;
import org.heapsampler.analysis.HolderTree;
import org.jspecify.annotations.Nullable;
import java.util.List;
import java.nio.file.Files;
import picocli.CommandLine.ExitCode;
import java.util.Optional;
import org.heapsampler.analysis.Caveats;
import org.heapsampler.analysis.Recordings;
import java.util.concurrent.Callable;
import org.heapsampler.analysis.Json;
import picocli.CommandLine.Mixin;
import com.google.gson.JsonArray;
import picocli.CommandLine.Parameters;
import org.heapsampler.api.HeapSampler;
import java.time.Instant;
import java.time.Duration;
import picocli.CommandLine.Command;
import java.io.IOException;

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

  @Override
  public Integer call() throws IOException {
    if (source.strip().matches("\\d{1,18}")) {
      take(Long.parseLong(source.strip()));
      return ExitCode.OK;
    }
    if (output != null || pathsLimit != null) {
      console.error("-o and --paths-limit need a process id, and '" + source + "' is not one");
      return ExitCode.USAGE;
    }
    if (source.isBlank() || !Files.exists(Path.of(source))) {
      console.error("'" + source + "' is neither a process id nor a file; `jcmd -l` lists the JVMs");
      return ExitCode.SOFTWARE;
    }
    List<Path> files = List.of(Path.of(source));
    print(app.applyTo(EventOption.select(Optional.of(Kind.CENSUS), Recordings.of(Inputs.latest(files)).latest(), files)));
    return ExitCode.OK;
  }

  

  private void take(long pid) throws IOException {
    HeapSampler sampler = HeapSampler.attach(pid);
    ProfileName name = ProfileName.parse(output == null ? "" : output, Kind.CENSUS);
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
