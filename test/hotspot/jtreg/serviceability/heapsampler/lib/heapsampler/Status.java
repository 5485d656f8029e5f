// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.Arrays;
import java.util.List;

/** What {@code HeapSampler.status} prints. */
public record Status(Fields sampler, List<Fields> recordings) {
  public static Status parse(String output) {
    List<Fields> blocks =
        Arrays.stream(output.strip().split("\n\n", -1))
            .map(block -> new Fields(block.lines().toList()))
            .toList();
    return new Status(blocks.getFirst(), blocks.subList(1, blocks.size()));
  }

  public List<String> names() {
    return recordings.stream().map(recording -> recording.text("recording_name")).toList();
  }

  public Fields recording(String name) {
    int index = names().indexOf(name);
    Check.that(index >= 0, "no recording " + name + " among " + names());
    return recordings.get(index);
  }
}
