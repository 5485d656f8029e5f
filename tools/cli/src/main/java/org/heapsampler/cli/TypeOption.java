// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.util.List;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --type}, whose default depends on the profiles. */
final class TypeOption {
  @Option(
      names = "--type",
      paramLabel = "T",
      description = "What to count: ${COMPLETION-CANDIDATES}. Default: inuse_space.")
  @Nullable SampleType chosen;

  SampleType of(List<Profile> profiles) {
    if (chosen != null) {
      return chosen;
    }
    // A benchmark's profile has allocations only.
    boolean hasLive = profiles.stream().allMatch(p -> p.types().contains(SampleType.INUSE_SPACE));
    return hasLive ? SampleType.INUSE_SPACE : SampleType.ALLOC_SPACE;
  }
}
