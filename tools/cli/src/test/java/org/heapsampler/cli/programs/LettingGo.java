// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli.programs;

import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Leaks in three ways, and lets go of it all before its exit. It goes on until {@code run} has
 * written several checkpoints in its working folder, so the machine's load does not matter.
 */
public final class LettingGo {
  private static final int CHECKPOINTS = 6;

  private static final List<byte[]> closedByHook = new ArrayList<>();
  private static final List<Object> softly = new ArrayList<>();
  static volatile Object sink;

  private static final class Session {
    final List<byte[]> rows = new ArrayList<>();
  }

  private LettingGo() {}

  private static void load(Session session) {
    session.rows.add(new byte[40_000]);
  }

  private static void login() {
    closedByHook.add(new byte[40_000]);
  }

  private static void cache() {
    softly.add(new SoftReference<>(new byte[40_000]));
  }

  public static void main(String[] args) throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(closedByHook::clear));
    Session session = new Session();
    try {
      work(session);
    } finally {
      Reference.reachabilityFence(session);
    }
  }

  private static void work(Session session) throws Exception {
    // Garbage in step with the leaks makes them steady by the program's allocation, too.
    for (int round = 0; round < 40 * CHECKPOINTS || checkpoints() < CHECKPOINTS; round++) {
      load(session);
      login();
      cache();
      sink = new byte[400_000];
      Thread.sleep(round < 1000 ? 10 : 100);
    }
  }

  private static long checkpoints() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("."))) {
      return files.filter(file -> file.toString().contains(".checkpoint-")).count();
    }
  }
}
