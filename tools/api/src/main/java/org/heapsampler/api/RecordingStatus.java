// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.util.Locale;
import java.util.Map;

/**
 * One recording at one moment.
 *
 * @param properties all that {@code jcmd HeapSampler.status} prints of it, in that order
 */
public record RecordingStatus(Map<String, String> properties) {
  /** Whether a recording takes samples. */
  public enum State {
    /** It waits for its {@code delay} to pass. */
    DELAYED,
    /** It takes samples. */
    RUNNING,
    /** It takes no more samples, but still follows those it has. */
    STOPPED
  }

  /** Returns the recording's name. */
  public String name() {
    return property("recording_name");
  }

  /** Returns an id that is new at each start. */
  public String id() {
    return property("recording_id");
  }

  /** Returns whether the recording takes samples. */
  public State state() {
    return State.valueOf(property("state").toUpperCase(Locale.ROOT));
  }

  /** Returns the mean number of bytes between samples. */
  public long rate() {
    return Long.parseLong(property("rate"));
  }

  /** Returns the number of samples taken. */
  public long samples() {
    return Long.parseLong(property("samples"));
  }

  /** Returns the number of samples whose object has not been collected. */
  public long liveSamples() {
    return Long.parseLong(property("live_samples"));
  }

  /** Returns whether the recording has had to give up detail to stay within the memory limit. */
  public boolean memoryLimitReached() {
    return Boolean.parseBoolean(property("memory_limit_reached"));
  }

  private String property(String key) {
    return SamplerStatus.required(properties, key);
  }
}
