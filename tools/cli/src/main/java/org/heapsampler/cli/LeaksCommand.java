// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.heapsampler.analysis.Caveats;
import org.heapsampler.analysis.Json;
import org.heapsampler.analysis.Leaks;
import org.heapsampler.api.Profile;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "leaks",
    description = "Lists what keeps accumulating, and what it could not have seen.")
final class LeaksCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Profiles, or folders of them.")
  List<Path> files = List.of();

  @Mixin ListingOptions listing = new ListingOptions();

  @Mixin AppOption app = new AppOption();

  LeaksCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    List<Profile> profiles = app.applyTo(Inputs.series(files));
    Leaks leaks = Leaks.of(profiles);
    if (listing.json) {
      console.print(
          Json.array(leaks.suspects(), listing.limit(), suspect -> Json.of(suspect, leaks)));
      console.notes(LeakText.growth(leaks));
      console.notes(leaks.notes());
    } else {
      console.print(LeakText.of(leaks, listing.limit()));
    }
    console.notes(Caveats.of(profiles));
    return ExitCode.OK;
  }
}
