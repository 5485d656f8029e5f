// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.jmh;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.options.OptionList;
import org.heapsampler.options.WrongOptionException;
import org.openjdk.jmh.profile.ProfilerException;

/**
 * The {@code key=value;key=value} that follows {@code -prof heapsampler:}.
 *
 * @param text as it was given
 */
record ProfilerOptions(String text, RecordingOptions recording, int top, Path folder) {
  private static final List<String> KEYS = List.of("rate", "depth", "top", "dir", "help");
  private static final String HELP =
      """
      Usage: -prof "heapsampler:KEY=VALUE;KEY=VALUE"
        rate=128k                 mean bytes between samples; 0 takes every allocation
        depth=1024                frames kept of each stack
        top=5                     sites reported as secondary results
        dir=heapsampler-results   folder for each benchmark's profile and report\
      """;

  static ProfilerOptions parse(String text) throws ProfilerException {
    try {
      OptionList values = OptionList.parse(text, ';', KEYS, Set.of("help"));
      if (values.text("help").isPresent()) {
        throw new ProfilerException(HELP);
      }
      RecordingOptions recording =
          RecordingOptions.defaults()
              .rate(values.text("rate").orElse("128k"))
              .with("depth", values.text("depth").orElse("1024"));
      Path folder = Path.of(values.text("dir").orElse("heapsampler-results")).toAbsolutePath();
      return new ProfilerOptions(text, recording, values.number("top", 9999).orElse(5), folder);
    } catch (WrongOptionException | HeapSamplerException e) {
      throw wrong(String.valueOf(e.getMessage()));
    }
  }

  private static ProfilerException wrong(String message) {
    return new ProfilerException("heapsampler: " + message + "\n" + HELP);
  }
}
