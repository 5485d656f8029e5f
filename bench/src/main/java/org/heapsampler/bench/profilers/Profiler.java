// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.io.IOException;

/** The sampler and its peers. All but one take stacks of up to 1,024 frames. */
public enum Profiler {
  OURS("ours", "heapsampler"),
  /** With no head start, so that it pays for its first sight of every method and call site. */
  OURS_NEW("ours-new", "heapsampler, new recording"),
  JFR("jfr", "JFR"),
  /** JFR clears a buffer of its whole limit for each sample, so a tight limit makes it cheaper. */
  JFR_FITTED("jfr-fitted", "JFR, fitted limit"),
  ASYNC("async", "async-profiler"),
  AGENT("agent", "JVMTI agent");

  public static final int FRAME_LIMIT = 1024;

  private final String word;
  private final String title;

  Profiler(String word, String title) {
    this.word = word;
    this.title = title;
  }

  /** Selects this profiler on the command line. */
  public String word() {
    return word;
  }

  public String title() {
    return title;
  }

  public boolean isOurs() {
    return this == OURS || this == OURS_NEW;
  }

  /** Whether this is another way to set up a profiler that is listed already. */
  public boolean isVariant() {
    return this == OURS_NEW || this == JFR_FITTED;
  }

  /** Starts to sample once in {@code rate} bytes, at least on threads that start from now on. */
  public Session start(int rate) throws IOException {
    return start(rate, FRAME_LIMIT);
  }

  /** The same, for a program whose stacks are known to fit in {@code framesNeeded}. */
  public Session start(int rate, int framesNeeded) throws IOException {
    return switch (this) {
      case OURS, OURS_NEW -> new SamplerSession(rate);
      case JFR -> new JfrSession(rate, FRAME_LIMIT);
      case JFR_FITTED -> new JfrSession(rate, framesNeeded);
      case ASYNC -> new AsyncProfilerSession(rate, true);
      case AGENT -> new CallbackAgentSession(rate);
    };
  }

  /** As {@link #start}, for {@link Session#bytes}, which async-profiler drops in live mode. */
  public Session startForTotals(int rate) throws IOException {
    return this == ASYNC ? new AsyncProfilerSession(rate, false) : start(rate);
  }
}
