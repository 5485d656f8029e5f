// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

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

  /** Returns the kind of recording, or nothing for a kind that a later release has added. */
  public Optional<Event> event() {
    return Event.withId(properties.getOrDefault(Event.KEY, Event.HEAP.id()));
  }

  /** Returns whether the recording takes samples. */
  public State state() {
    return State.valueOf(property("state").toUpperCase(Locale.ROOT));
  }

  /** Returns the mean number of bytes between samples; 0 for a census, which is exact. */
  public long rate() {
    return samplingNumber("rate");
  }

  /** Returns the number of samples taken. */
  public long samples() {
    return samplingNumber("samples");
  }

  /** Returns the number of samples whose object has not been collected or, if native, freed. */
  public long liveSamples() {
    return samplingNumber("live_samples");
  }

  /** Returns whether the recording has had to give up detail to stay within the memory limit. */
  public boolean memoryLimitReached() {
    return Boolean.parseBoolean(properties.get("memory_limit_reached"));
  }

  /** A census takes no samples, so its status leaves these numbers out. */
  private long samplingNumber(String key) {
    return event().equals(Optional.of(Event.CENSUS)) ? 0 : Long.parseLong(property(key));
  }

  private String property(String key) {
    return SamplerStatus.required(properties, key);
  }
}
