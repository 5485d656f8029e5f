// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli.programs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.heapsampler.analysis.Leaks;
import org.heapsampler.api.CensusOptions;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.Event;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;

/** Leaks outside the heap, and writes a native series, a heap profile and a census of itself. */
public final class Packer {
  private static final int LEAST_STEPS = 6;
  private static final int MOST_STEPS = 100;
  private static final List<Deflater> unended = new ArrayList<>();
  private static final List<ByteBuffer> buffers = new ArrayList<>();

  private Packer() {}

  /** Takes a folder, in which the series gets the folder {@code native}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Path.of(args[0]);
    Path series = Files.createDirectories(folder.resolve("native"));
    HeapSampler sampler = HeapSampler.inThisJvm();
    RecordingOptions options = RecordingOptions.defaults().rate("8k");
    try (Recording heap = sampler.start(options);
        Recording outside = sampler.start(options.event(Event.NATIVE))) {
      List<Profile> profiles = new ArrayList<>();
      // A stall can blur the ages, so it goes on until they show the leak.
      for (int step = 1;
          step <= LEAST_STEPS || (step <= MOST_STEPS && !showsLeak(profiles));
          step++) {
        work();
        Path file = series.resolve(step + ".pb.gz");
        outside.dump(DumpOptions.defaults(), file);
        profiles.add(Profile.read(file));
      }
      heap.dump(DumpOptions.defaults(), folder.resolve("heap.pb.gz"));
      sampler.dumpCensus(CensusOptions.defaults(), folder.resolve("census.pb.gz"));
    }
  }

  private static boolean showsLeak(List<Profile> profiles) {
    return Leaks.of(profiles).suspects().stream().anyMatch(each -> each.site().contains(".pack("));
  }

  private static void work() throws InterruptedException {
    for (int i = 0; i < 20; i++) {
      pack();
      keep();
      unpack();
      Thread.sleep(5);
    }
  }

  private static void pack() {
    unended.add(new Deflater());
  }

  private static void keep() {
    buffers.add(ByteBuffer.allocateDirect(32 << 10));
  }

  private static void unpack() {
    new Inflater().end();
  }
}
