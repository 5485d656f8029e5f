// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.util.List;
import org.heapsampler.analysis.Heaps;
import org.heapsampler.api.Profile;
import picocli.CommandLine.Option;

/** The option {@code --sum}, of the commands that add profiles up. */
final class SumOption {
  @Option(
      names = "--sum",
      description = "Also add up profiles that may show one heap: Go's, or with one process id.")
  boolean sum;

  List<Profile> applyTo(List<Profile> profiles) {
    return sum ? profiles.stream().map(Heaps::separate).toList() : profiles;
  }
}
