// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Native Memory Tracking, which needs {@code -XX:NativeMemoryTracking=summary}. */
public final class NativeMemory {
  private static final Pattern SAMPLER =
      Pattern.compile("Heap Sampler \\(reserved=\\d+, committed=(\\d+)\\)");

  private NativeMemory() {}

  /** The bytes committed under the sampler's tag. */
  public static long ofSampler() {
    String summary = Commands.invoke("vmNativeMemory", "summary scale=b");
    Check.contains(summary, "Total: reserved=");
    Matcher tag = SAMPLER.matcher(summary);
    // The summary leaves out a tag that has no memory.
    return tag.find() ? Long.parseLong(tag.group(1)) : 0;
  }
}
