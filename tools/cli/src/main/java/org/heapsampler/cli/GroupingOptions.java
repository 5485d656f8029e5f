// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.util.List;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.api.Event;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options {@code --by} and {@code --type}. */
final class GroupingOptions {
  @Option(
      names = "--by",
      paramLabel = "GROUP",
      description =
          "${COMPLETION-CANDIDATES}. Default: app, the innermost line of the application; for a census, holder.")
  @Nullable Grouping chosen;

  @Mixin TypeOption typeOption = new TypeOption();

  /** Only native memory has a source. */
  Event preferredKind() {
    return chosen == Grouping.SOURCE ? Event.NATIVE : Event.HEAP;
  }

  Grouping by(List<Profile> profiles) {
    return chosen != null
        ? chosen
        : Inputs.ofKind(Event.CENSUS, profiles).isEmpty() ? Grouping.APP : Grouping.HOLDER;
  }

  /** Only reachable objects have a holder, and a census counts no others. */
  SampleType type(List<Profile> profiles) {
    return chosen == Grouping.HOLDER
            && profiles.stream().noneMatch(profile -> profile.isCensus() || profile.isNative())
            && typeOption.chosen == null
        ? SampleType.REACHABLE_SPACE
        : typeOption.of(profiles);
  }
}
