// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.time.Duration;

/**
 * The options of {@code jcmd HeapSampler.start}. Immutable: each method returns a changed copy. The
 * JVM checks the values when the recording starts.
 */
public final class RecordingOptions {
  private final Arguments arguments;

  private RecordingOptions(Arguments arguments) {
    this.arguments = arguments;
  }

  /** Returns the JVM's defaults, under a name that no other recording has. */
  public static RecordingOptions defaults() {
    return new RecordingOptions(Arguments.NONE);
  }

  /** Sets the name by which jcmd and other tools find the recording. */
  public RecordingOptions name(String name) {
    return with("name", name);
  }

  /**
   * Sets the kind of recording, which is {@link Event#HEAP} by default. The JVM refuses an option
   * that does not apply to the kind.
   */
  public RecordingOptions event(Event event) {
    // Release 0.1.0 records the heap too, but does not know the option.
    return event == Event.HEAP
        ? new RecordingOptions(arguments.without(Event.KEY))
        : with(Event.KEY, event.id());
  }

  /** Sets the mean number of bytes between samples; 0 takes every allocation. */
  public RecordingOptions rate(long bytes) {
    return rate(Long.toString(bytes));
  }

  /** Sets the rate as a user would type it, such as {@code 512k} or {@code 0.5m}. */
  public RecordingOptions rate(String size) {
    return with("rate", size.strip());
  }

  /** Sets how many of a stack's innermost frames are kept. */
  public RecordingOptions depth(int frames) {
    return with("depth", Integer.toString(frames));
  }

  /** Sets whether samples carry the name and id of their thread. */
  public RecordingOptions threads(boolean labelled) {
    return with("threads", Boolean.toString(labelled));
  }

  /** Samples only the thread with this {@code Thread.threadId()}, which may be a virtual one. */
  public RecordingOptions onlyThread(long threadId) {
    return with("onlythread", Long.toString(threadId));
  }

  /** Makes the JVM stop the recording by itself after this long. */
  public RecordingOptions duration(Duration duration) {
    return new RecordingOptions(arguments.with("duration", duration));
  }

  /** Sets any option of {@code HeapSampler.start}, such as {@code with("interval", "60s")}. */
  public RecordingOptions with(String option, String value) {
    return new RecordingOptions(arguments.with(option, value));
  }

  Arguments arguments() {
    return arguments;
  }

  @Override
  public String toString() {
    return arguments.toString();
  }
}
