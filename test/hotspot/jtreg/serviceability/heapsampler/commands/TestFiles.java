// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

/*
 * @test
 * @summary Where dump and interval= write, what they replace and what keep= deletes
 * @requires os.family == "linux"
 * @library /serviceability/heapsampler/lib
 * @build heapsampler.*
 * @run driver TestFiles launch
 */

import static heapsampler.Commands.checkRefused;

import heapsampler.Cases;
import heapsampler.Cases.Case;
import heapsampler.Check;
import heapsampler.Child;
import heapsampler.Commands;
import heapsampler.Folder;
import heapsampler.Profile;
import heapsampler.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class TestFiles {
  private static final long PID = ProcessHandle.current().pid();
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd_HH-mm-ss-SSS").withZone(ZoneOffset.UTC);

  public static void main(String[] args) throws Exception {
    if (List.of(args).equals(List.of("launch"))) {
      // A child has a UTF-8 locale, which Java needs to name files in other scripts.
      System.out.println(Child.java(Path.of("."), "-Xmx128m", "TestFiles").succeeds());
    } else {
      Cases.run(TestFiles.class, args);
    }
  }

  private static String file(Object path) {
    return " file=\"" + path + "\" ";
  }

  /** Dumps, checks that a profile is where the command says, and returns that place. */
  private static Path dump(Recording recording, String options) {
    String output = Commands.dump("gc=false name=" + recording.name() + " " + options);
    Path written = Path.of(output.lines().toList().getLast());
    Check.that(written.isAbsolute(), written + " is not absolute");
    Check.equal("dump", Profile.read(written).comments().text("trigger"), "trigger");
    return written;
  }

  private static String defaultName(Instant time) {
    return "heap-" + PID + "-" + TIME.format(time) + ".pb.gz";
  }

  @Case
  static void dumpWithoutFileWritesPidAndTimeInTheWorkingFolder() {
    try (Recording recording = Recording.start("")) {
      // After many dumps in a row, the time in a name is ahead of the clock.
      String earlier = dump(recording, "").getFileName().toString();
      Check.eventually(() -> defaultName(Instant.now()).compareTo(earlier) > 0, "a later time");
      String before = defaultName(Instant.now());
      Path written = dump(recording, "");
      String after = defaultName(Instant.now());
      String name = written.getFileName().toString();
      Check.equal(Path.of("").toAbsolutePath(), written.getParent(), "folder");
      Check.matches("heap-\\d+-[-_0-9]{23}\\.pb\\.gz", name);
      Check.that(before.compareTo(name) <= 0 && name.compareTo(after) <= 0, "the time in " + name);
    }
  }

  @Case
  static void dumpUsesTheRecordingsFileUnlessGivenOne() {
    Folder folder = Folder.create();
    try (Recording recording = Recording.start(file(folder.resolve("own-%p.pb.gz")))) {
      Check.equal(List.of(), folder.names(), "files after the start");
      Check.equal(folder.resolve("own-" + PID + ".pb.gz"), dump(recording, ""), "own file");
      Path other = folder.resolve("other");
      Check.equal(other, dump(recording, file(other)), "given file");
    }
    Check.equal(List.of("other", "own-" + PID + ".pb.gz"), folder.names(), "files after close");
  }

  @Case
  static void dumpsInOneMillisecondDoNotReplaceEachOther() {
    Folder folder = Folder.create();
    try (Recording recording = Recording.start(file(folder.resolve("%t.pb.gz")))) {
      for (int i = 0; i < 100; i++) {
        Commands.dump("gc=false name=" + recording.name());
      }
    }
    Check.equal(100, folder.names().size(), "files");
  }

  @Case
  static void aTimeInAFolderNameLeavesNoEmptyFolder() {
    Folder folder = Folder.create();
    String file = file(folder.resolve("%t/deeper/heap.pb.gz"));
    Set<String> seen = new TreeSet<>();
    try (Recording recording = Recording.start("interval=10ms keep=3" + file)) {
      dump(recording, "");
      Check.eventually(() -> seen.addAll(folder.names()) && seen.size() >= 12, "folders");
    }
    awaitPeriodicWrite();
    Check.equal(1 + 3, folder.names().size(), "folders of the dump and the kept files");
    folder.names().forEach(name -> folder.profile(name + "/deeper/heap.pb.gz"));
  }

  @Case
  static void anyFileNameArrivesIntact() {
    Folder folder = Folder.create();
    try (Recording recording = Recording.start("")) {
      for (String name :
          List.of("a b, c=d.pb.gz", "it's", "профиль/堆.pb.gz", "🔥.pb.gz", "n".repeat(255))) {
        Check.equal(folder.resolve(name), dump(recording, file(folder.resolve(name))), "path");
      }
      Path percent = dump(recording, file(folder.resolve("100%%p")));
      Check.equal(folder.resolve("100%p"), percent, "path");
    }
  }

  @Case
  static void missingFoldersAreCreatedAndOnlyTheOwnerReadsTheFile() throws IOException {
    Path path = Folder.create().resolve("a/" + PID + "/c/heap.pb.gz");
    try (Recording recording = Recording.start("")) {
      Check.equal(path, dump(recording, file(path.toString().replace("/" + PID, "/%p"))), "path");
      Check.equal("rw-------", permissions(path), "a new file");
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
      dump(recording, file(path));
      Check.equal("rw-------", permissions(path), "a replaced file");
    }
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  @Case
  static void impossiblePathsAreRefusedWithTheirCause() throws IOException {
    Folder folder = Folder.create();
    Path plain = Files.writeString(folder.resolve("plain"), "text");
    Path inner = Files.createDirectory(folder.resolve("inner"));
    checkUnwritable(plain.resolve("heap.pb.gz"), "Not a directory");
    checkUnwritable(inner, "Is a directory");
    checkUnwritable(folder.resolve("n".repeat(300)), "too long");
    Check.equal(List.of("inner", "plain"), folder.names(), "files");
    Check.equal("text", Files.readString(plain), "the file in the way");
  }

  private static void checkUnwritable(Path path, String cause) {
    checkRefused(() -> Recording.start(file(path)).close(), IOException.class, "" + path, cause);
    try (Recording recording = Recording.start("")) {
      checkRefused(() -> dump(recording, file(path)), IOException.class, "" + path, cause);
    }
  }

  /** Run as root, a rename over {@code file=/dev/null} would damage the system. */
  @Case
  static void specialFileIsNotReplaced() {
    Folder folder = Folder.create();
    Path pipe = folder.resolve("pipe");
    Child.start(folder.path(), List.of("mkfifo", "pipe")).succeeds();
    checkUnwritable(pipe, "regular file");
    Check.that(!Files.isRegularFile(pipe), "the pipe was replaced");
  }

  @Case
  static void symbolicLinkIsFollowedAndKept() throws IOException {
    Folder folder = Folder.create();
    Path target = Files.createFile(folder.resolve("target"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), target);
    try (Recording recording = Recording.start("")) {
      dump(recording, file(link));
    }
    Check.that(Files.isSymbolicLink(link), "the link was replaced");
  }

  @Case
  static void startLeavesAnEarlierFileIntact() throws IOException {
    Path earlier = Files.writeString(Folder.create().resolve("heap.pb.gz"), "earlier");
    Recording.start(file(earlier)).close();
    Check.equal("earlier", Files.readString(earlier), "content");
  }

  @Case
  static void concurrentDumpsToOneFileLeaveItWhole() {
    Folder folder = Folder.create();
    try (Recording recording = Recording.start(file(folder.resolve("heap.pb.gz")))) {
      IntStream.range(0, 100).parallel().forEach(_ -> dump(recording, ""));
    }
    Check.equal(List.of("heap.pb.gz"), folder.names(), "files");
  }

  /** A close does not wait for a periodic write. One thread makes those and ends durations. */
  private static void awaitPeriodicWrite() {
    try (Recording clock = Recording.start("clock", "duration=1ms")) {
      clock.awaitState("stopped");
    }
  }

  @Case
  static void intervalReplacesOneFileWholeAndCollectsNothing() {
    Folder folder = Folder.create();
    Set<Long> times = new TreeSet<>();
    Recording recording = Recording.start("interval=10ms" + file(folder.resolve("heap.pb.gz")));
    try (recording) {
      Check.eventually(
          () -> {
            Profile profile = folder.awaitProfile("heap.pb.gz");
            Check.equal("interval", profile.comments().text("trigger"), "trigger");
            Check.equal("not requested", profile.comments().text("collection"), "collection");
            Check.equal(0, profile.comments().number("whole_heap_collections"), "collections");
            times.add(profile.timeNanos());
            return times.size() == 10;
          },
          "ten profiles");
    }
    awaitPeriodicWrite();
    Check.equal(List.of("heap.pb.gz"), folder.names(), "files");
  }

  /** The times in the names of the folder's profiles, in milliseconds, but for the given names. */
  private static NavigableSet<Long> timesExcept(List<String> names, Folder folder) {
    return folder.profileNames().stream()
        .filter(name -> !names.contains(name))
        .map(name -> TIME.parse(name.replace(".pb.gz", ""), Instant::from).toEpochMilli())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @Case
  static void keepLeavesTheFirstTheNewestASpreadAndOtherFiles() throws IOException {
    Folder folder = Folder.create();
    List<String> others = new ArrayList<>(List.of("2001-01-01_00-00-00-000.pb.gz"));
    Files.writeString(folder.resolve(others.getFirst()), "another run's");
    Set<Long> seen = new TreeSet<>();
    try (Recording recording =
        Recording.start("interval=10ms keep=10" + file(folder.resolve("%t.pb.gz")))) {
      others.add(dump(recording, "").getFileName().toString());
      Check.eventually(
          () -> seen.addAll(timesExcept(others, folder)) && seen.size() >= 80, "files");
    }
    awaitPeriodicWrite();
    Check.that(folder.names().containsAll(others), "not periodic, but deleted: " + others);
    NavigableSet<Long> kept = timesExcept(others, folder);
    Check.equal(10, kept.size(), "periodic files");
    seen.removeAll(kept);
    for (long deleted : seen) {
      Check.between(kept.first(), kept.lower(kept.last()), deleted, "time of a deleted file");
      // Of 11 files, the 2nd, 4th, 6th and 8th could go, and their gaps would not overlap.
      long gap = kept.higher(deleted) - kept.lower(deleted);
      Check.atMost((kept.last() - kept.first()) / 4, gap, "gap in " + kept);
    }
  }
}
