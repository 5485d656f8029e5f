// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.trials;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The ways in which a user gets profiles. Each leaves them in the trial's folder. */
enum Route {
  /** From the start to the exit. */
  RUN {
    @Override
    void profile(Trial trial) throws IOException, InterruptedException {
      try (Target target =
          trial.start(
              List.of(trial.tool("heapsampler"), "run", "--paths", "-o", "run.pb.gz", "--"),
              List.of())) {
        target.drive(trial.subject().traffic());
        target.end();
      }
    }
  },
  /** Attached to a running JVM. */
  RECORD {
    @Override
    void profile(Trial trial) throws IOException, InterruptedException {
      try (Target target = trial.start(List.of(), List.of())) {
        Duration time = trial.subject().traffic();
        Process record =
            trial.launch(
                "record.txt",
                "heapsampler",
                "record",
                "" + target.pid(),
                "--paths",
                "--for",
                time.toSeconds() + "s",
                "-o",
                "record.pb.gz");
        Target.await(record, trial.folder().resolve("record.txt"), "(Recording process)");
        target.drive(time);
        record.waitFor();
      }
    }
  },
  /** The flag for production, and then SIGKILL. */
  FLAG {
    @Override
    void profile(Trial trial) throws IOException, InterruptedException {
      try (Target target = trial.start(List.of(), List.of("-XX:StartHeapSampling=interval=1s"))) {
        target.drive(trial.subject().traffic());
        // No cycle runs unasked on Parallel, where `leaks` gives this command.
        if (trial.collector().equals("Parallel")) {
          trial.launch("jcmd.txt", "jcmd", "" + target.pid(), "HeapSampler.dump").waitFor();
        }
      }
    }
  },
  /** Four downloads from the HTTP agent. */
  AGENT {
    @Override
    void profile(Trial trial) throws IOException, InterruptedException {
      String agent =
          "-javaagent:" + trial.jdk().resolve("lib/heapsampler/heapsampler-agent.jar") + "=port=0";
      try (Target target = trial.start(List.of(), List.of(agent))) {
        String address = target.await("(http://127\\.0\\.0\\.1:\\d+)") + "/heap.pb.gz?gc=1";
        for (int download = 1; download <= 4; download++) {
          target.drive(trial.subject().traffic().dividedBy(4));
          Files.write(trial.folder().resolve(download + ".pb.gz"), target.get(address));
        }
      }
    }
  };

  abstract void profile(Trial trial) throws IOException, InterruptedException;

  boolean takesPaths() {
    return this == RUN || this == RECORD;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
