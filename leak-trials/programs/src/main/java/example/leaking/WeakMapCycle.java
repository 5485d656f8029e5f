// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only
package example.leaking;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.heapsampler.trials.support.Traffic;

/** The values of a WeakHashMap refer to their keys, so no entry is ever dropped. */
final class WeakMapCycle {
  record Parser(Object source, List<String> tokens) {}

  // holder: WeakMapCycle\.parsers
  static final Map<Object, Parser> parsers = new WeakHashMap<>();

  static Parser parse(Object source) {
    List<String> tokens = new ArrayList<>(1000);
    for (int i = 0; i < 1000; i++) {
      tokens.add("identifier_" + i); // leak
    }
    return new Parser(source, tokens);
  }

  public static void main(String[] args) {
    for (Traffic traffic = Traffic.begin(); traffic.next(); ) {
      parsers.computeIfAbsent(new Object(), WeakMapCycle::parse);
      traffic.leaked(60_000);
    }
  }
}
