// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.heapsampler.analysis.Caveats;
import org.heapsampler.analysis.Diff;
import org.heapsampler.analysis.Heaps;
import org.heapsampler.analysis.Json;
import org.heapsampler.analysis.Units;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "diff", description = "Shows what grew and what shrank, and what is only noise.")
final class DiffCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(index = "0", paramLabel = "BEFORE", description = "A profile, or a folder of them.")
  Path before = Path.of("");

  @Parameters(index = "1", paramLabel = "AFTER", description = "A profile, or a folder of them.")
  Path after = Path.of("");

  @Option(
      names = "--fail-above",
      paramLabel = "LIMIT",
      description = "Exit with 1 if the total's growth less its margin exceeds 10m, 5%% or such.")
  @Nullable GrowthLimit limit;

  @Mixin GroupingOptions grouping = new GroupingOptions();

  @Mixin ListingOptions listing = new ListingOptions();

  @Mixin SumOption sum = new SumOption();

  DiffCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    List<Profile> from = sum.applyTo(Inputs.latest(List.of(before)));
    List<Profile> to = sum.applyTo(Inputs.latest(List.of(after)));
    List<Profile> both = Stream.concat(from.stream(), to.stream()).toList();
    SampleType type = grouping.type(both);
    Diff diff = Diff.of(from, to, type, grouping.by);
    if (listing.json) {
      console.print(Json.array(diff.entries(), listing.limit(), Json::of));
    } else {
      console.print(Text.diff(diff, type, grouping.by, listing.limit()));
    }
    warn("Before: ", from);
    warn("After: ", to);
    if (diff.hasTooFewSamples()) {
      console.note(
          "There are too few samples to tell a change of 10% in "
              + type
              + ". Record for longer, or with a smaller rate.");
    }
    Diff.Entry total = diff.total();
    if (limit != null && limit.isExceededBy(total)) {
      console.error(
          "%s grew by at least %s, above the limit of %s"
              .formatted(
                  type,
                  Units.of(type, total.change() - total.margin()),
                  Units.of(type, limit.allowed(total))));
      return ExitCode.SOFTWARE;
    }
    return ExitCode.OK;
  }

  private void warn(String side, List<Profile> profiles) {
    Heaps.notes(profiles).forEach(note -> console.note(side + note));
    Caveats.of(profiles).forEach(caveat -> console.note(side + caveat));
  }
}
