// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test id=G1
 * @summary checkpoints sees what a local variable holds, and leaves the program alone
 * @requires vm.gc.G1
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx256m -XX:+UseG1GC TestCheckpoints
 */

/*
 * @test id=Z
 * @summary checkpoints sees what a local variable holds, and leaves the program alone
 * @requires vm.gc.Z
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx256m -XX:+UseZGC TestCheckpoints
 */

/*
 * @test id=Parallel
 * @summary checkpoints sees what a local variable holds, and leaves the program alone
 * @requires vm.gc.Parallel
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run main/othervm -Xmx256m -XX:+UseParallelGC TestCheckpoints
 */

import static heapsampler.SampleType.REACHABLE_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Folder;
import heapsampler.Profile;
import heapsampler.Recording;
import heapsampler.Rows;
import java.lang.ref.Reference;
import java.util.Set;

public class TestCheckpoints {
  private static final int SIZE = 64 * 1024;
  private static final int COUNT = 20;

  public static void main(String[] args) throws Exception {
    Cases.run(TestCheckpoints.class, args);
  }

  @Case
  static void eachCheckpointCollectsAndHasAFileOfItsOwn() {
    Folder folder = Folder.create();
    try (Recording _ =
        Recording.start(
            "rate=1k checkpoints paths pathslimit=10m file=" + folder.resolve("a.pb.gz"))) {
      Object[] arrays = Allocate.arrays(COUNT, SIZE);
      try {
        checkNextCheckpoint(folder);
      } finally {
        Reference.reachabilityFence(arrays);
      }
    }
  }

  private static void checkNextCheckpoint(Folder folder) {
    int number = folder.profileNames().size() + 2; // The next may have begun already.
    String name = "a.checkpoint-" + number + ".pb.gz";
    Check.eventually(
        () -> {
          Allocate.garbage(10, 4096);
          return folder.profileNames().contains(name);
        },
        name);
    Profile profile = folder.profile(name);
    Check.equal("checkpoint", profile.comments().text("trigger"), "trigger");
    Check.equal("done", profile.comments().text("collection"), "collection");
    Rows held = Allocate.rows(profile, SIZE).having(REACHABLE_SPACE);
    Check.equal((long) COUNT * SIZE, held.sum(REACHABLE_SPACE), "bytes");
    Check.contains("" + held.labels("path"), "[thread ");
  }

  @Case
  static void itsThreadIsHiddenFromTheProgram() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Recording _ = Recording.start("checkpoints file=" + Folder.create().resolve("a.pb.gz"))) {
      Check.that(before.containsAll(Thread.getAllStackTraces().keySet()), "a new thread shows");
      Check.lacks("" + before, "Heap Sampler");
    }
  }
}
