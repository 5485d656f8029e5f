// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.heapsampler.api.HeapSamplerException.Reason;

/**
 * What {@code /proc} says of a process at one moment. Attaching sends SIGQUIT, which ends most
 * programs, and Java 17 sends it to any pid it is given. So every check comes first, from here.
 */
final class LinuxProcess {
  private static final long SIGQUIT_BIT = 1L << (3 - 1);
  private static final String FIND_JVMS = " `jcmd -l` lists the running JVMs.";

  private final long pid;
  private final Path folder;
  private final Map<String, String> status = new HashMap<>();

  /** Reads the state of a process, which must not have exited. */
  LinuxProcess(long pid) {
    this.pid = pid;
    this.folder = Path.of("/proc", Long.toString(pid));
    if (!Files.isDirectory(Path.of("/proc/self"))) {
      throw unreachable("cannot be examined: attaching needs Linux with /proc mounted.");
    }
    try {
      // A process's name is any bytes, which ISO 8859-1 never rejects.
      for (String line : Files.readAllLines(folder.resolve("status"), ISO_8859_1)) {
        int colon = line.indexOf(':');
        status.put(line.substring(0, Math.max(colon, 0)), line.substring(colon + 1).strip());
      }
    } catch (IOException e) {
      throw missing();
    }
    if (field("State").startsWith("Z") || field("State").startsWith("X")) {
      throw missing();
    }
  }

  /** Throws unless this is a JVM that the current user may attach to, and that can answer. */
  void requireAttachableJvm() {
    if (!field("Tgid").equals(Long.toString(pid))) {
      throw unreachable("is a thread of process " + field("Tgid") + ". Use that pid.");
    }
    String self = new LinuxProcess(ProcessHandle.current().pid()).effectiveUid();
    if (!self.equals("0") && !self.equals(effectiveUid())) {
      String owner = info().flatMap(ProcessHandle.Info::user).orElse("#" + effectiveUid());
      throw unreachable(
          "belongs to another user, %s. Run as that user (sudo -u '%s' ...) or as root."
              .formatted(owner, owner));
    }
    if (!isHotSpot()) {
      throw unreachable("(" + field("Name") + ") is not a HotSpot JVM." + FIND_JVMS);
    }
    if (field("State").startsWith("T")) {
      throw unreachable("is suspended and cannot answer. Resume it with `kill -CONT " + pid + "`.");
    }
  }

  /** False early in a JVM's start, and for good under {@code -Xrs}. */
  boolean catchesSigquit() {
    return (Long.parseUnsignedLong(field("SigCgt"), 16) & SIGQUIT_BIT) != 0;
  }

  /** Returns the pid that the process sees itself, which in a container is another. */
  String ownPid() {
    String pids = status.getOrDefault("NSpid", Long.toString(pid));
    return pids.substring(pids.lastIndexOf('\t') + 1);
  }

  TargetTmp tmp() {
    return new TargetTmp(folder, ownPid());
  }

  /** Names the JVM for a message. */
  String describe() {
    return "The JVM with pid "
        + pid
        + info().flatMap(ProcessHandle.Info::command).map(path -> " (" + path + ")").orElse("");
  }

  HeapSamplerException unreachable(String why) {
    return new HeapSamplerException(Reason.UNREACHABLE, "Process " + pid + " " + why);
  }

  /**
   * A process that is being killed gives up its memory, then its sockets, and only then its pid.
   */
  HeapSamplerException hungUp(String why) {
    return status.containsKey("VmSize") ? unreachable(why) : missing();
  }

  private HeapSamplerException missing() {
    return new HeapSamplerException(
        Reason.NO_PROCESS, "There is no process " + pid + ", or it has exited." + FIND_JVMS);
  }

  private boolean isHotSpot() {
    try (Stream<String> mappings = Files.lines(folder.resolve("maps"), ISO_8859_1)) {
      return mappings.anyMatch(mapping -> mapping.contains("/libjvm.so"));
    } catch (AccessDeniedException e) {
      // Linux hides the mappings of a process that has a capability, such as CAP_NET_BIND_SERVICE,
      // even from its own user. It still shows the names of the threads.
      return hasThread("VM Thread");
    } catch (IOException e) {
      throw missing();
    }
  }

  private boolean hasThread(String name) {
    try (Stream<Path> threads = Files.list(folder.resolve("task"))) {
      return threads.anyMatch(thread -> nameOf(thread).equals(name));
    } catch (IOException | UncheckedIOException e) {
      throw missing();
    }
  }

  private static String nameOf(Path thread) {
    try {
      return Files.readString(thread.resolve("comm"), ISO_8859_1).strip();
    } catch (IOException threadHasEnded) {
      return "";
    }
  }

  /** The Uid line holds the real, effective, saved and file system ids. */
  String effectiveUid() {
    return field("Uid").split("\t", -1)[1];
  }

  private Optional<ProcessHandle.Info> info() {
    return ProcessHandle.of(pid).map(ProcessHandle::info);
  }

  private String field(String name) {
    return status.getOrDefault(name, "");
  }
}
