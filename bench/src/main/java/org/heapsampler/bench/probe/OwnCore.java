// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.probe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A thread with a core to itself; every other thread of the process is confined to another core.
 * Otherwise Linux at times wakes a thread on a busy core, and it waits there for milliseconds.
 */
public final class OwnCore {
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

  public OwnCore() throws IOException, InterruptedException, ExecutionException {
    String status = Files.readString(Path.of("/proc/self/status"));
    long first = Jcmd.number(status, "Cpus_allowed_list:\\s*(\\d+)");
    long last = Jcmd.number(status, "Cpus_allowed_list:.*\\b(\\d+)\\n");
    Path task = thread.submit(() -> Path.of("/proc/thread-self").toRealPath()).get();
    Subprocess.run(
        "taskset", "-apc", Long.toString(last), Long.toString(ProcessHandle.current().pid()));
    Subprocess.run("taskset", "-pc", Long.toString(first), task.getFileName().toString());
  }

  /** Runs the action on that thread, and waits for it. */
  public void run(Runnable action) {
    CompletableFuture.runAsync(action, thread).join();
  }
}
