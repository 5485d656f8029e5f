// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.profilers;

import java.io.IOException;
import java.nio.file.Path;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.RecordingStatus;
import org.heapsampler.api.SampleType;
import org.heapsampler.bench.probe.Jcmd;
import org.heapsampler.bench.probe.Threads;

/** A recording of the sampler in this JVM, with default options but for the rate. */
public final class SamplerSession implements Session {
  public static final int DEFAULT_RATE = 512 * 1024;

  private static final Path FILE = Path.of("sampler.pb.gz");

  private final Recording recording;

  public SamplerSession(int rate) {
    recording =
        HeapSampler.inThisJvm().start(RecordingOptions.defaults().name("default").rate(rate));
  }

  /** Whether this JVM has the sampler. */
  public static boolean isAvailable() {
    try {
      HeapSampler.inThisJvm();
      return true;
    } catch (HeapSamplerException e) {
      return e.reason() != HeapSamplerException.Reason.NO_SAMPLER;
    }
  }

  /** The first sight of a method or a call site is dear, and rare in a long recording. */
  @Override
  public void settle(Threads.Work work) throws Exception {
    work.run();
  }

  @Override
  public void stop() {
    recording.stop();
  }

  @Override
  public long samples() {
    return status().samples();
  }

  public RecordingStatus status() {
    return recording.status();
  }

  /** Guards against a figure that is good only because samples were dropped. */
  public void requireLiveSamples(long count) {
    requireLiveSamples(recording, count);
  }

  static void requireLiveSamples(Recording recording, long count) {
    long live = recording.status().liveSamples();
    if (live < count) {
      throw new IllegalStateException("only " + live + " live samples of " + count);
    }
  }

  /** Writes a file, as jcmd would; the API's dump would put the profile on the measured heap. */
  public void dump(String options) {
    Jcmd.run("heapsamplerDump", "file=" + FILE, options);
  }

  public Profile lastDump() throws IOException {
    return Profile.read(FILE);
  }

  @Override
  public double bytes(ArrayKind kind) throws IOException {
    return total(kind, SampleType.ALLOC_SPACE);
  }

  @Override
  public double liveBytes(ArrayKind kind) throws IOException {
    return total(kind, SampleType.REACHABLE_SPACE);
  }

  private double total(ArrayKind kind, SampleType type) throws IOException {
    dump("gc=false");
    return (double)
        lastDump().filter(row -> row.className().orElse("").equals(kind.className())).total(type);
  }

  @Override
  public void close() {
    recording.close();
  }
}
