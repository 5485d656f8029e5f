// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;

/**
 * Repeats one experiment in many threads, so that {@code top --by thread} gives many estimates of a
 * known total. Usage: FILE ARRAYS...; a thread is named for its number of arrays, as {@code 20/7}.
 */
public final class Trials {
  public static final int TRIALS = 2000;
  public static final int ARRAY_BYTES = 1024;

  static volatile Object sink;

  private Trials() {}

  private static void allocate(int arrays) {
    for (int i = 0; i < arrays; i++) {
      sink = new byte[ARRAY_BYTES - 16];
    }
  }

  public static void main(String[] args) throws Exception {
    Recording recording =
        HeapSampler.inThisJvm().start(RecordingOptions.defaults().rate("8k").threads(true));
    for (String count : List.of(args).subList(1, args.length)) {
      int arrays = Integer.parseInt(count);
      for (int trial = 0; trial < TRIALS; trial++) {
        Thread thread = new Thread(() -> allocate(arrays), count + "/" + trial);
        thread.start();
        thread.join();
      }
    }
    Files.write(Path.of(args[0]), recording.dump(DumpOptions.defaults()));
  }
}
