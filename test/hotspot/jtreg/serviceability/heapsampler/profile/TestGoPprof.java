// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary go tool pprof reads a profile with no binary at hand, and finds the true values
 * @requires os.family == "linux"
 * @library /test/lib /serviceability/heapsampler/lib
 * @build heapsampler.* jtreg.SkippedException
 * @run main/othervm -Xmx128m TestGoPprof
 */

import heapsampler.Allocate;
import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Commands;
import heapsampler.Folder;
import heapsampler.Generated;
import heapsampler.Recording;
import heapsampler.SampleType;
import java.util.ArrayList;
import java.util.List;
import jtreg.SkippedException;

public class TestGoPprof {
  private static final Folder FOLDER = Folder.create();
  private static final String NAME = "Утечка泄漏🔥";
  private static final String BEFORE = "before.pb.gz";
  private static final String AFTER = "after.pb.gz";

  static final List<Object> kept = new ArrayList<>(1000);

  public static void main(String[] args) throws Exception {
    if (Child.start(FOLDER.path(), List.of("env", "go", "version")).awaitExit() != 0) {
      throw new SkippedException("go is not installed");
    }
    Thread.currentThread().setName("thread " + NAME);
    kept.add(new Generated("Warm", "up").newInstance());
    try (Recording recording = Recording.start("rate=0 threads=true")) {
      leak(100);
      Commands.dump("name=" + recording.name() + " file=" + FOLDER.resolve(BEFORE));
      leak(50);
      Allocate.garbage(10, 4096);
      kept.add(new Generated(NAME, NAME).newInstance());
      Commands.dump("name=" + recording.name() + " file=" + FOLDER.resolve(AFTER));
    }
    Cases.run(TestGoPprof.class, args);
  }

  private static void leak(int count) {
    for (int i = 0; i < count; i++) {
      kept.add(new long[126]); // 1024 bytes
    }
  }

  private static String pprof(String... arguments) {
    List<String> command = new ArrayList<>(List.of("go", "tool", "pprof", "-nodefraction=0"));
    command.addAll(List.of(arguments));
    command.add(AFTER);
    String output = Child.start(FOLDER.path(), command).succeeds();
    Check.lacks(output, "symbolization");
    Check.lacks(output, "Main binary");
    return output;
  }

  /** The first column of the line that ends with these words. */
  private static String flat(String output, String end) {
    List<String> lines = output.lines().filter(line -> line.endsWith(end)).toList();
    Check.equal(1, lines.size(), "lines that end with " + end + " in " + output);
    return lines.getFirst().strip().split(" +", -1)[0];
  }

  @Case
  static void topShowsInuseSpaceByDefault() {
    String top = pprof("-top", "-unit=B");
    Check.contains(top, "Type: inuse_space", "Time: ", "Duration: ");
    Check.equal("153600B", flat(top, " TestGoPprof.leak"), "bytes");
  }

  @Case
  static void everySampleTypeCanBeChosen() {
    for (SampleType type : SampleType.of("heap")) {
      Check.contains(pprof("-top", "-sample_index=" + type.pprofName()), type.pprofName());
    }
    String top = pprof("-top", "-sample_index=alloc_objects");
    Check.equal("10", flat(top, " heapsampler.Allocate.array"), "objects");
  }

  @Case
  static void listFindsTheLineInTheSource() {
    String source = "-source_path=" + System.getProperty("test.src");
    String list = pprof("-list=TestGoPprof.leak", "-unit=B", source);
    Check.equal("153600B", flat(list, "// 1024 bytes"), "bytes");
  }

  @Case
  static void tagFocusSelectsByClassAndBySize() {
    String byClass = pprof("-top", "-unit=B", "-alloc_space", "-tagfocus=class=^long\\[\\]$");
    Check.equal("153600B", flat(byClass, " TestGoPprof.leak"), "bytes");
    Check.lacks(byClass, "Allocate.array");
    String bySize = pprof("-top", "-unit=B", "-alloc_space", "-tagfocus=bytes=4kb:5kb");
    Check.equal("40960B", flat(bySize, " heapsampler.Allocate.array"), "bytes");
    Check.lacks(bySize, "TestGoPprof.leak");
  }

  @Case
  static void diffBaseShowsTheGrowth() {
    String diff = pprof("-top", "-unit=B", "-diff_base=" + BEFORE);
    Check.equal("51200B", flat(diff, " TestGoPprof.leak"), "growth");
  }

  @Case
  static void namesAndCommentsArriveIntact() {
    Check.contains(pprof("-top"), NAME + "." + NAME);
    Check.contains(pprof("-tags"), ": " + NAME + "\n", "thread " + NAME);
    Check.contains(pprof("-comments"), "recording_name: test");
  }
}
