// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Each collector leaves the exit and OutOfMemoryError profiles; Epsilon is unharmed
 * @requires vm.gc == "null" & vm.gc.Parallel & vm.gc.Serial & vm.gc.Z & vm.gc.Shenandoah
 * @requires vm.gc.Epsilon
 * @library /serviceability/heapsampler/lib /serviceability/heapsampler/commands
 * @build heapsampler.* App Exhaust
 * @run driver TestLastProfiles
 */

import static heapsampler.SampleType.ALLOC_SPACE;
import static heapsampler.SampleType.INUSE_SPACE;
import static heapsampler.SampleType.REACHABLE_SPACE;
import static heapsampler.SampleType.RECENT_SPACE;

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Folder;
import heapsampler.GcChoice;
import heapsampler.Profile;
import heapsampler.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

public class TestLastProfiles {
  public static void main(String[] args) throws Exception {
    Cases.run(TestLastProfiles.class, args);
  }

  private static Profile run(GcChoice collector, String rest, int status, String file) {
    Folder folder = Folder.create();
    List<String> arguments = new ArrayList<>(List.of("-Xmx32m"));
    arguments.add("-XX:StartHeapSampling=rate=1k,paths=true,file=heap.pb.gz");
    arguments.addAll(collector.options());
    arguments.addAll(List.of(rest.split(" ", -1)));
    Child.java(folder.path(), arguments.toArray(String[]::new)).exitsWith(status);
    return folder.profile(file);
  }

  @Case
  static void exitProfileShowsWhatIsLeftAndWhoHoldsIt() {
    for (GcChoice collector : GcChoice.freeing()) {
      Profile profile = run(collector, "-XX:+DisableExplicitGC App", 0, "heap.pb.gz");
      Rows reachable = Allocate.rows(profile).having(REACHABLE_SPACE);
      Check.equal("done", profile.comments().text("collection"), "collection");
      Check.equal(App.KEPT_BYTES, reachable.sum(REACHABLE_SPACE), "reachable bytes");
      Check.equal(Set.of("App.kept -> java.lang.Object[]"), reachable.labels("path"), "paths");
    }
  }

  @Case
  static void outOfMemoryProfileShowsTheLeakAndWhoHoldsIt() {
    for (GcChoice collector : GcChoice.freeing()) {
      Profile profile =
          run(collector, "-XX:+ExitOnOutOfMemoryError Exhaust threads", 3, "heap.oom.pb.gz");
      Rows leak =
          Allocate.rows(profile)
              .having(REACHABLE_SPACE)
              .where(row -> row.label("path").startsWith("Exhaust.leak -> "));
      Check.between(16 << 20, 32 << 20, leak.sum(REACHABLE_SPACE), "leaked bytes");
    }
  }

  @Case
  static void onEpsilonAllStaysRecentAndTheProfileSaysWhy() {
    Profile profile = run(GcChoice.EPSILON, "App", 0, "heap.pb.gz");
    Rows rows = Allocate.rows(profile);
    long allocated = App.KEPT_BYTES + (long) App.COUNT * App.GARBAGE_SIZE;
    Check.equal("Epsilon", profile.comments().text("collector"), "collector");
    Check.matches("skipped: .+", profile.comments().text("collection"));
    Check.equal(allocated, rows.sum(ALLOC_SPACE), "allocated bytes");
    Check.equal(allocated, rows.sum(RECENT_SPACE), "recent bytes");
    Check.equal(0, rows.sum(INUSE_SPACE), "bytes in use");
  }

  @Case
  static void epsilonLeavesAProfileWhenTheHeapIsUsedUp() {
    Profile profile = run(GcChoice.EPSILON, "Exhaust threads", 3, "heap.oom.pb.gz");
    Check.between(16 << 20, 32 << 20, Allocate.rows(profile).sum(RECENT_SPACE), "leaked bytes");
  }
}
