// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.util.List;
import org.heapsampler.analysis.Grouping;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options {@code --by} and {@code --type}. */
final class GroupingOptions {
  @Option(
      names = "--by",
      paramLabel = "GROUP",
      description =
          "${COMPLETION-CANDIDATES}. Default: app, the innermost line of the application.")
  Grouping by = Grouping.APP;

  @Mixin TypeOption typeOption = new TypeOption();

  /** Only reachable objects have a holder. */
  SampleType type(List<Profile> profiles) {
    return by == Grouping.HOLDER && typeOption.chosen == null
        ? SampleType.REACHABLE_SPACE
        : typeOption.of(profiles);
  }
}
