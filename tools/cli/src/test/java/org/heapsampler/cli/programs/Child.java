// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli.programs;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Recording;
import org.heapsampler.api.RecordingOptions;

/** A small program that does what its first argument says. */
public final class Child {
  private static final List<Object> kept = new ArrayList<>();

  private Child() {}

  private static void keep(int megabytes) {
    keep(megabytes, kept);
  }

  private static void keep(int megabytes, List<Object> holder) {
    for (int i = 0; i < 16 * megabytes; i++) {
      holder.add(new byte[64 * 1024]);
    }
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "exit" -> {
        keep(20);
        System.out.println(System.getProperty("greeting"));
        System.exit(Integer.parseInt(args[1]));
      }
      case "throw" -> {
        keep(20);
        throw new IllegalStateException("on purpose");
      }
      case "fill" -> keep(1000);
      case "fillLocally" -> keep(1000, new ArrayList<>());
      case "overreach" -> kept.add(new byte[1 << 30]);
      case "serve" -> serve();
      case "direct" -> leakOutsideTheHeap(Path.of(args[1]));
      case "tenure" -> tenureGarbage(Path.of(args[1]));
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  /** Leaks slowly until its input ends. */
  private static void serve() throws Exception {
    Thread leak =
        new Thread(
            () -> {
              while (true) {
                if (kept.size() == 100_000) {
                  kept.clear();
                }
                kept.add(new byte[4000]);
                LockSupport.parkNanos(1_000_000);
              }
            });
    leak.setDaemon(true);
    leak.start();
    System.out.println("ready " + ProcessHandle.current().pid());
    System.in.transferTo(OutputStream.nullOutputStream());
  }

  /** Objects outlive a young collection and then die, unseen by any later one. */
  private static void tenureGarbage(Path folder) throws Exception {
    Recording recording = HeapSampler.inThisJvm().start(RecordingOptions.defaults().rate("64k"));
    System.gc();
    for (int i = 0; i < 6; i++) {
      keep(10);
      kept.clear();

      Files.write(folder.resolve(i + ".pb.gz"), recording.dump(DumpOptions.defaults().gc(false)));
    }
  }

  private static void leakOutsideTheHeap(Path folder) throws IOException {
    Recording recording = HeapSampler.inThisJvm().start(RecordingOptions.defaults());
    for (int i = 0; i < 3; i++) {
      kept.add(ByteBuffer.allocateDirect(60 << 20));
      Files.write(folder.resolve(i + ".pb.gz"), recording.dump(DumpOptions.defaults()));
    }
  }
}
