// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.heapsampler.api.CensusOptions;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.RecordingStatus;
import org.heapsampler.api.SamplerStatus;

/** The agent's recording. It is known by name alone, since jcmd may stop or close it too. */
final class ServedRecording {
  private static final Duration START_COST = Duration.ofMillis(100);

  /** Clients may restart it 50 times at once, and then 10 times a second. */
  private final Allowance starts = new Allowance(Duration.ofSeconds(5));

  private final HeapSampler sampler;
  private final String name;
  private final RecordingOptions defaults;

  ServedRecording(HeapSampler sampler, String name, RecordingOptions defaults) {
    this.sampler = sampler;
    this.name = name;
    this.defaults = defaults;
  }

  RecordingOptions defaults() {
    return defaults;
  }

  /** A start interrupts every thread of the application, if only briefly. */
  synchronized void start(RecordingOptions options) {
    if (!starts.delay().isZero()) {
      throw Refusal.busy("The recording has been started too often.");
    }
    sampler.start(options.name(name));
    starts.spend(START_COST);
  }

  /** Harmless if it does not run. */
  synchronized void stop() {
    statusIn(sampler.status())
        .filter(status -> status.state() != RecordingStatus.State.STOPPED)
        .ifPresent(status -> sampler.recording(name).stop());
  }

  SamplerStatus samplerStatus() {
    return sampler.status();
  }

  Optional<RecordingStatus> statusIn(SamplerStatus status) {
    return status.recording(name);
  }

  /** The VM writes the file itself, so none of the profile passes through the heap. */
  ScratchFile dump(DumpOptions options) throws IOException {
    if (statusIn(sampler.status()).isEmpty()) {
      throw new Refusal(409, "Nothing has been recorded. POST /start starts a recording.");
    }
    return ScratchFile.writtenBy(file -> sampler.recording(name).dump(options, file));
  }

  /** Takes a census, whether or not anything has been recorded. */
  ScratchFile census() throws IOException {
    CensusOptions options = CensusOptions.defaults().pathsLimit(Pauses.LONGEST_SEARCH);
    return ScratchFile.writtenBy(file -> sampler.dumpCensus(options, file));
  }
}
