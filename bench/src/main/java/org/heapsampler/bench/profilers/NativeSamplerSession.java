// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.Event;
import org.heapsampler.api.Frame;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.SampleType;

/** A recording with {@code event=native} in this JVM, with default options but for the rate. */
public final class NativeSamplerSession implements NativeSession {
  private static final Path FILE = Path.of("native.pb.gz");

  private final Recording recording;

  public NativeSamplerSession(int rate) {
    recording =
        HeapSampler.inThisJvm().start(RecordingOptions.defaults().event(Event.NATIVE).rate(rate));
  }

  @Override
  public long samples() {
    return recording.status().samples();
  }

  /** Takes no more samples, but still follows these many, or throws if some were dropped. */
  public void stopWithLiveSamples(long count) {
    recording.stop();
    SamplerSession.requireLiveSamples(recording, count);
  }

  /** Writes the profile, and returns its size. */
  public long dump() throws IOException {
    recording.dump(DumpOptions.defaults().gc(false), FILE);
    return Files.size(FILE);
  }

  @Override
  public long finish() throws IOException {
    recording.stop();
    return dump();
  }

  @Override
  public List<Live> live() throws IOException {
    return Profile.read(FILE).onlyLive().rows().stream()
        .map(
            row ->
                new Live(
                    row.stack().stream().map(Frame::method).toList(),
                    (double) row.value(SampleType.INUSE_SPACE)))
        .toList();
  }

  @Override
  public void close() {
    recording.close();
  }
}
