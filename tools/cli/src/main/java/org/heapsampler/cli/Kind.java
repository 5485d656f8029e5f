// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import org.heapsampler.api.Profile;
import org.heapsampler.analysis.Censuses;
import java.util.Locale;
import java.util.List;

/** The kinds of recording, as {@code --event} names them. */
enum Kind {
  HEAP,
  CENSUS;

  static Kind of(Profile profile) {
    return Censuses.isCensus(profile) ? CENSUS : HEAP;
  }

  List<Profile> among(List<Profile> profiles) {
    return profiles.stream().filter(profile -> of(profile) == this).toList();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
