// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Native Memory Tracking, which needs {@code -XX:NativeMemoryTracking=summary}. */
public final class NativeMemory {
  private NativeMemory() {}

  /** The bytes committed under the sampler's tag. */
  public static long ofSampler() {
    return of("Heap Sampler");
  }

  /** Checks the sampler's memory against its limit, by this account and by its own. */
  public static void checkWithinLimit() {
    Fields sampler = Commands.status().sampler();
    long limit = sampler.number("memory_limit");
    Check.atMost(limit, ofSampler(), "bytes by Native Memory Tracking");
    Check.atMost(limit, sampler.number("memory_used"), "memory_used");
  }

  /** The bytes committed under a tag, named as the summary prints it. */
  public static long of(String name) {
    String summary = Commands.invoke("vmNativeMemory", "summary scale=b");
    Check.contains(summary, "Total: reserved=");
    Matcher tag = Pattern.compile(name + " \\(reserved=\\d+, committed=(\\d+)\\)").matcher(summary);
    // The summary leaves out a tag that has no memory.
    return tag.find() ? Long.parseLong(tag.group(1)) : 0;
  }
}
