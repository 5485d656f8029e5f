// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.heapsampler.api.CensusOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Profile;

/** Takes the censuses of one {@code record}: at its two ends and, if asked, at each quarter. */
final class CensusTaker {
  private static final int PARTS = 4;

  private final HeapSampler sampler;
  private final Duration limit;
  private final long totalMillis;
  private final List<Profile> censuses = new ArrayList<>();

  CensusTaker(HeapSampler sampler, Duration limit, Duration length) {
    this.sampler = sampler;
    this.limit = limit;
    this.totalMillis = length.toMillis();
  }

  static byte[] take(HeapSampler sampler, Optional<Duration> limit) {
    return sampler.dumpCensus(
        limit.map(CensusOptions.defaults()::pathsLimit).orElse(CensusOptions.defaults()));
  }

  void take() throws IOException {
    censuses.add(Profile.read(take(sampler, Optional.of(limit))));
  }

  /** Takes the census of a quarter if it is due. */
  void pass(long elapsedMillis) throws IOException {
    if (elapsedMillis >= censuses.size() * totalMillis / PARTS
        && elapsedMillis <= totalMillis * 7 / 8) {
      take();
    }
  }

  /** Returns them oldest first. */
  List<Profile> censuses() {
    return censuses;
  }

  /** Returns the last census, with the others inside it. */
  Profile series() {
    int last = censuses.size() - 1;
    return censuses.get(last).withEarlier(censuses.subList(0, last));
  }
}
