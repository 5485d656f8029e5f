// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.heapsampler.api.Profile;

/** How much a program had allocated by each moment of a recording, counted in samples. */
final class Work {
  private static final Pattern PACE = Pattern.compile("each (\\d{1,18}) ns ([\\d ]+)");

  private final NavigableMap<Long, Long> samplesByMillis = new TreeMap<>(Map.of(0L, 0L));

  /** Takes the recording's profiles, oldest first. */
  Work(List<Profile> profiles) {
    for (Profile profile : profiles) {
      long millis = samplingMillis(profile);
      if (millis > 0) {
        // Where no count is given, the best guess is an even pace.
        samplesByMillis.put(millis, profile.numericComment("samples").orElse(millis));
      }
    }
    Profile latest = profiles.get(profiles.size() - 1);
    Matcher pace = PACE.matcher(latest.comment("samples_over_time").orElse(""));
    if (pace.matches()) {
      addStretches(Long.parseLong(pace.group(1)), pace.group(2), samplingMillis(latest));
    }
  }

  static long samplingMillis(Profile profile) {
    return profile.numericComment("sampling_millis").orElse(profile.duration().toMillis());
  }

  private void addStretches(long nanosEach, String counts, long endMillis) {
    long total = 0;
    double millis = 0;
    for (Matcher count = Pattern.compile("\\d{1,15}").matcher(counts); count.find(); ) {
      total += Long.parseLong(count.group());
      millis += nanosEach / 1e6;
      if (millis < endMillis) {
        samplesByMillis.putIfAbsent((long) millis, total);
      }
    }
  }

  double until(long millis) {
    Map.Entry<Long, Long> before = samplesByMillis.floorEntry(millis);
    Map.Entry<Long, Long> after = samplesByMillis.higherEntry(millis);
    if (before == null || after == null) {
      return before == null ? 0 : before.getValue();
    }
    double part = (double) (millis - before.getKey()) / (after.getKey() - before.getKey());
    return before.getValue() + part * (after.getValue() - before.getValue());
  }
}
