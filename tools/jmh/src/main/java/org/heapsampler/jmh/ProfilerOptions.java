// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.jmh;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.RecordingOptions;
import org.openjdk.jmh.profile.ProfilerException;

/**
 * The {@code key=value;key=value} that follows {@code -prof heapsampler:}.
 *
 * @param text as it was given
 */
record ProfilerOptions(String text, RecordingOptions recording, int top, Path folder) {
  private static final List<String> KEYS = List.of("rate", "depth", "top", "dir");
  private static final String HELP =
      """
      Usage: -prof "heapsampler:KEY=VALUE;KEY=VALUE"
        rate=128k                 mean bytes between samples; 0 takes every allocation
        depth=1024                frames kept of each stack
        top=5                     sites reported as secondary results
        dir=heapsampler-results   folder for each benchmark's profile and report\
      """;

  static ProfilerOptions parse(String text) throws ProfilerException {
    Map<String, String> values = split(text);
    String top = values.getOrDefault("top", "5");
    if (!top.matches("\\d{1,4}")) {
      throw wrong("top=" + top + " is not a number from 0 to 9999.");
    }
    try {
      RecordingOptions recording =
          RecordingOptions.defaults()
              .rate(values.getOrDefault("rate", "128k"))
              .with("depth", values.getOrDefault("depth", "1024"));
      Path folder = Path.of(values.getOrDefault("dir", "heapsampler-results")).toAbsolutePath();
      return new ProfilerOptions(text, recording, Integer.parseInt(top), folder);
    } catch (HeapSamplerException e) {
      throw wrong(String.valueOf(e.getMessage()));
    }
  }

  private static Map<String, String> split(String text) throws ProfilerException {
    Map<String, String> values = new HashMap<>();
    for (String option : text.split(";", -1)) {
      if (option.isBlank()) {
        continue;
      }
      String[] pair = option.split("=", 2);
      String key = pair[0].strip().toLowerCase(Locale.ROOT);
      if (key.equals("help")) {
        throw new ProfilerException(HELP);
      }
      if (!KEYS.contains(key)) {
        throw wrong("Unknown option \"" + key + "\".");
      }
      if (pair.length == 1 || pair[1].isBlank() || values.put(key, pair[1].strip()) != null) {
        throw wrong("The option " + key + " needs exactly one value.");
      }
    }
    return values;
  }

  private static ProfilerException wrong(String message) {
    return new ProfilerException("heapsampler: " + message + "\n" + HELP);
  }
}
