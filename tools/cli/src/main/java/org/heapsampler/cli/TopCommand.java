// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.heapsampler.analysis.Benchmark;
import org.heapsampler.analysis.Caveats;
import org.heapsampler.analysis.ClassSummary;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.analysis.Heaps;
import org.heapsampler.analysis.HolderTree;
import org.heapsampler.analysis.Json;
import org.heapsampler.analysis.Top;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "top",
    description = "Lists the largest sites or holders, with any margin of error.")
final class TopCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Profiles, or folders of them.")
  List<Path> files = List.of();

  @Mixin GroupingOptions grouping = new GroupingOptions();

  @Mixin ListingOptions listing = new ListingOptions();

  @Mixin EventOption event = new EventOption();
  @Mixin SumOption sum = new SumOption();

  @Mixin AppOption app = new AppOption();

  TopCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    List<Profile> profiles =
        app.applyTo(sum.applyTo(event.latest(files, grouping.preferredKind())));
    SampleType type = grouping.type(profiles);
    Grouping by = grouping.by(profiles);
    if (by == Grouping.CLASS) {
      printClasses(profiles, type);
    } else {
      printTop(profiles, type, by);
    }
    console.notes(Heaps.notes(profiles));
    console.notes(Benchmark.notes(profiles));
    console.notes(Caveats.of(profiles));
    return ExitCode.OK;
  }

  private void printClasses(List<Profile> profiles, SampleType type) throws IOException {
    List<ClassSummary> classes = ClassSummary.of(profiles, type);
    boolean isCensus = profiles.get(0).isCensus();
    if (listing.json) {
      console.print(Json.array(classes, listing.limit(), isCensus ? Json::ofCounted : Json::of));
    } else if (isCensus) {
      console.print(CensusText.classes(classes, type, listing.limit()));
    } else {
      console.print(Text.classes(classes, type, profiles.get(0).isNative(), listing.limit()));
    }
  }

  private void printTop(List<Profile> profiles, SampleType type, Grouping by) throws IOException {
    Top top = Top.of(profiles, type, by);
    boolean isCensus = profiles.get(0).isCensus();
    if (listing.json) {
      console.print(Json.array(top.entries(), listing.limit(), entry -> Json.of(entry, top)));
    } else if (isCensus) {
      console.print(CensusText.top(top, type, listing.limit()));
    } else {
      console.print(Text.top(profiles, top, type, by, listing.limit()));
    }
    if (isCensus) {
      console.note(HolderTree.SHARED_OBJECTS);
    } else if (top.entries().isEmpty() && type == SampleType.INUSE_SPACE) {
      console.note(
          (profiles.get(0).isNative()
                  ? "Every sample has been freed."
                  : "No sample has survived a collection.")
              + " --type alloc_space shows all of them.");
    }
  }
}
