// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import com.google.gson.JsonArray;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.heapsampler.analysis.Caveats;
import org.heapsampler.analysis.Diff;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.analysis.Heaps;
import org.heapsampler.analysis.HolderTree;
import org.heapsampler.analysis.Json;
import org.heapsampler.analysis.Pairing;
import org.heapsampler.api.Event;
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

  @Mixin EventOption event = new EventOption();
  @Mixin SumOption sum = new SumOption();

  @Mixin AppOption app = new AppOption();

  DiffCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    List<Profile> allBefore = Inputs.latest(List.of(before));
    List<Profile> allAfter = Inputs.latest(List.of(after));
    Optional<Event> kind = event.kindFor(List.of(allBefore, allAfter), grouping.preferredKind());
    boolean isCensus = kind.equals(Optional.of(Event.CENSUS));
    List<Profile> from =
        app.applyTo(sum.applyTo(EventOption.select(kind, allBefore, List.of(before))));
    List<Profile> to = app.applyTo(sum.applyTo(EventOption.select(kind, allAfter, List.of(after))));
    List<Profile> both = Stream.concat(from.stream(), to.stream()).toList();
    SampleType type = grouping.type(both);
    Grouping by = grouping.by(both);
    Pairing pairing = Pairing.of(from, to);
    List<Diff> diffs =
        pairing.pairs().stream()
            .map(pair -> Diff.of(pair.before(), pair.after(), type, by))
            .toList();
    if (listing.json) {
      printJson(diffs);
    } else if (isCensus) {
      console.print(CensusText.diff(diffs.get(0), type, by, listing.limit()));
    } else {
      printText(diffs, type, by);
    }
    if (isCensus && by == Grouping.HOLDER) {
      console.note(HolderTree.SHARED_OBJECTS);
    }
    console.notes(pairing.notes());
    warn("Before: ", from);
    warn("After: ", to);
    boolean passed = true;
    for (Diff diff : diffs) {
      passed &= check(diff, type, isCensus);
    }
    return passed ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void printJson(List<Diff> diffs) throws IOException {
    JsonArray all = new JsonArray();
    for (Diff diff : diffs) {
      all.addAll(Json.array(diff.entries(), listing.limit(), entry -> Json.of(entry, diff)));
    }
    console.print(all);
  }

  private void printText(List<Diff> diffs, SampleType type, Grouping by) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Diff diff : diffs) {
      if (!lines.isEmpty()) {
        lines.add("");
      }
      lines.addAll(Text.diff(diff, type, by, listing.limit()));
    }
    console.print(lines);
  }

  /** Returns whether the growth is within the limit, and warns if the samples can hardly tell. */
  private boolean check(Diff diff, SampleType type, boolean isCensus) {
    String subject = type + diff.operations().map(counts -> " of " + counts.benchmark()).orElse("");
    if (!isCensus && diff.hasTooFewSamples()) {
      console.note(
          "There are too few samples to tell a change of 10% in "
              + subject
              + ". Record for longer, or with a smaller rate.");
    }
    if (limit == null || !limit.isExceededBy(diff)) {
      return true;
    }
    console.error(
        "%s grew by at least %s, above the limit of %s"
            .formatted(
                subject,
                diff.format(type, diff.total().change() - diff.total().margin()),
                diff.format(type, limit.allowed(diff))));
    return false;
  }

  private void warn(String side, List<Profile> profiles) {
    Heaps.notes(profiles).forEach(note -> console.note(side + note));
    Caveats.of(profiles).forEach(caveat -> console.note(side + caveat));
  }
}
