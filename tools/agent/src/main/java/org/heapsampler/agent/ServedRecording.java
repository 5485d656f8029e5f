// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.heapsampler.api.CensusOptions;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.Event;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.RecordingStatus;
import org.heapsampler.api.SamplerStatus;

/**
 * The agent's recording of the heap and, with {@code native=true}, a native one that starts and
 * stops with it. They are known by name alone, since jcmd may stop or close them too.
 */
final class ServedRecording {
  private static final Duration START_COST = Duration.ofMillis(100);
  private static final String NOT_NATIVE =
      "This agent records no native memory. Give it the option native=true, or record now with:\n"
          + "heapsampler record "
          + ProcessHandle.current().pid()
          + " --event native";

  /** Clients may restart it 50 times at once, and then 10 times a second. */
  private final Allowance starts = new Allowance(Duration.ofSeconds(5));

  private final HeapSampler sampler;
  private final String name;
  private final Optional<String> nativeName;
  private final RecordingOptions defaults;

  ServedRecording(HeapSampler sampler, String name, AgentOptions options) {
    this.sampler = sampler;
    this.name = name;
    this.nativeName = options.recordsNative() ? Optional.of(name + "-native") : Optional.empty();
    this.defaults = options.recording();
  }

  RecordingOptions defaults() {
    return defaults;
  }

  /** A start interrupts every thread of the application, if only briefly. */
  synchronized void start(RecordingOptions options) {
    if (!starts.delay().isZero()) {
      throw Refusal.busy("The recording has been started too often.");
    }
    Recording heap = sampler.start(options.name(name));
    starts.spend(START_COST);
    try {
      nativeName.ifPresent(
          other -> {
            stop(other);
            sampler.start(options.event(Event.NATIVE).name(other));
          });
    } catch (HeapSamplerException e) {
      // Otherwise every further start would be refused, because the heap recording runs.
      heap.close();
      throw e;
    }
  }

  /** Harmless if it does not run. */
  synchronized void stop() {
    stop(name);
    nativeName.ifPresent(this::stop);
  }

  private void stop(String recording) {
    sampler
        .status()
        .recording(recording)
        .filter(status -> status.state() != RecordingStatus.State.STOPPED)
        .ifPresent(status -> sampler.recording(recording).stop());
  }

  SamplerStatus samplerStatus() {
    return sampler.status();
  }

  Optional<RecordingStatus> statusIn(SamplerStatus status) {
    return status.recording(name);
  }

  Optional<RecordingStatus> nativeStatusIn(SamplerStatus status) {
    return nativeName.flatMap(status::recording);
  }

  ScratchFile dump(DumpOptions options) throws IOException {
    return dump(name, options);
  }

  /** Never pauses the application. */
  ScratchFile dumpNative() throws IOException {
    return dump(nativeName.orElseThrow(() -> new Refusal(404, NOT_NATIVE)), DumpOptions.defaults());
  }

  /** The VM writes the file itself, so none of the profile passes through the heap. */
  private ScratchFile dump(String recording, DumpOptions options) throws IOException {
    if (sampler.status().recording(recording).isEmpty()) {
      throw new Refusal(409, "Nothing has been recorded. POST /start starts a recording.");
    }
    return ScratchFile.writtenBy(file -> sampler.recording(recording).dump(options, file));
  }

  /** Takes a census, whether or not anything has been recorded. */
  ScratchFile census() throws IOException {
    CensusOptions options = CensusOptions.defaults().pathsLimit(Pauses.LONGEST_SEARCH);
    return ScratchFile.writtenBy(file -> sampler.dumpCensus(options, file));
  }
}
