// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.heapsampler.api.HeapSamplerException.Reason;

/**
 * The sampler of one JVM at one moment.
 *
 * @param memoryUsed the bytes of native memory that all recordings use
 * @param memoryLimit the value of {@code -XX:HeapSamplingMaxMemory}
 * @param recordings every recording, whoever started it
 */
public record SamplerStatus(long memoryUsed, long memoryLimit, List<RecordingStatus> recordings) {
  /** Returns the recording of this name, if there is one. */
  public Optional<RecordingStatus> recording(String name) {
    return recordings.stream().filter(recording -> recording.name().equals(name)).findFirst();
  }

  /** Reads blocks of {@code key: value} lines: the sampler's, then one for each recording. */
  static SamplerStatus parse(String text) {
    List<Map<String, String>> blocks =
        Stream.of(text.strip().split("\n\n", -1)).map(SamplerStatus::parseBlock).toList();
    return new SamplerStatus(
        Long.parseLong(required(blocks.get(0), "memory_used")),
        Long.parseLong(required(blocks.get(0), "memory_limit")),
        blocks.stream().skip(1).map(RecordingStatus::new).toList());
  }

  static String required(Map<String, String> block, String key) {
    String value = block.get(key);
    if (value == null) {
      throw new HeapSamplerException(Reason.FAILED, "The JVM's status has no " + key + ".");
    }
    return value;
  }

  private static Map<String, String> parseBlock(String block) {
    Map<String, String> properties = new LinkedHashMap<>();
    block
        .lines()
        .map(line -> line.split(": ", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> properties.put(pair[0], pair[1]));
    return Collections.unmodifiableMap(properties);
  }
}
