// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Attaching to JVMs as services run: as some user, with a capability, with a /tmp of their own. */
class AttachPrivilegeTest {
  private static final String NOBODY = "setpriv --reuid=65534 --regid=65534 --clear-groups ";
  private static final String WITH_CAPABILITY =
      NOBODY + "--inh-caps=+net_bind_service --ambient-caps=+net_bind_service ";
  private static final String MEMORY_LIMIT = "2097152";

  /**
   * Holds a JDK and the classes. The originals may lie in root's home, which is closed to others.
   */
  @TempDir static Path folder;

  @BeforeAll
  static void copyForOtherUsers() throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can be another user");
    Files.copy(Build.artifact("api", ".jar"), folder.resolve("api.jar"));
    Path classes = Build.testClasses().resolve("org");
    List<Object> command = new ArrayList<>(List.of("cp", "-r", classes));
    Stream.of("bin", "conf", "lib").map(Build.JDK::resolve).forEach(command::add);
    command.add(folder);
    try (Child copy = Child.of(command.toArray())) {
      copy.finish(0);
    }
    Files.deleteIfExists(folder.resolve("lib/security/jssecacerts")); // JUnit warns of links.
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  @Test
  void anotherUsersJvmGetsTheRemedy() throws Exception {
    try (Child target = Child.application(Build.JDK)) {
      assertThat(attach(target, 1)).contains("belongs to another user, root", "sudo -u");
    }
  }

  @Test
  void aJvmOfTheSameUserWithACapabilityIsReached() throws Exception {
    try (Child target = application(false, WITH_CAPABILITY)) {
      assertThat(attach(target, 0)).isEqualTo(MEMORY_LIMIT);
      assertThat(target.finish(0)).doesNotContain("thread dump");
    }
  }

  @Test
  void aProcessWithACapabilityThatIsNoJvmIsNotSignalled() throws Exception {
    String script = "trap 'echo signalled' QUIT; echo ready; read line; echo ended";
    try (Child shell = start(false, WITH_CAPABILITY, "sh", "-c", script)) {
      shell.awaitLine("ready");
      assertThat(attach(shell, 1)).contains("(sh) is not a HotSpot JVM");
      assertThat(shell.finish(0)).isEqualTo("ready\nended");
    }
  }

  @Test
  void aJvmWithAPrivateTmpIsReachedAgainAndAgain() throws Exception {
    try (Child target = application(true, NOBODY)) {
      assertThat(attach(target, 0)).isEqualTo(MEMORY_LIMIT);
      assertThat(attach(target, 0)).isEqualTo(MEMORY_LIMIT);
      assertThat(Path.of("/proc/" + target.pid() + "/root/tmp"))
          .isDirectoryContaining("glob:**/.java_pid*")
          .isDirectoryNotContaining("glob:**/.attach_pid*");
      assertThat(target.finish(0)).doesNotContain("thread dump");
    }
  }

  @Test
  void aPrivateTmpThatIsHiddenIsNamedAsTheCause() throws Exception {
    try (Child target = application(true, WITH_CAPABILITY)) {
      assertThat(attach(target, 1)).contains("has a /tmp of its own", "Run as root");
      assertThat(target.finish(0)).doesNotContain("thread dump");
    }
  }

  private static String attach(Child target, int status) throws Exception {
    String client = AttachRefusalTest.Client.class.getName();
    try (Child child =
        start(false, NOBODY, "bin/java", "-cp", ".:api.jar", client, "" + target.pid())) {
      return child.finish(status);
    }
  }

  private static Child application(boolean privateTmp, String user) throws Exception {
    String main = Application.class.getName();
    Child child = start(privateTmp, user, "bin/java", "-XX:HeapSamplingMaxMemory=2m", main);
    child.awaitLine(Application.ANSWER);
    return child;
  }

  /** Every step replaces the one before, so the command ends up with the child's pid. */
  private static Child start(boolean privateTmp, String user, String... command) throws Exception {
    List<String> words = new ArrayList<>();
    if (privateTmp) {
      assumeTrue(mayMount(), "this container allows no mount namespace");
      // The folder itself may be in /tmp, so it is mounted again inside the new one.
      String mounts =
          "mount -t tmpfs none /tmp; mkdir /tmp/jdk; mount --no-canonicalize --bind . /tmp/jdk;";
      words.addAll(List.of("unshare", "-m", "sh", "-ec", mounts + "cd /tmp/jdk; exec \"$@\"", "-"));
    }
    words.addAll(List.of(user.strip().split(" ", -1)));
    words.addAll(List.of(command));
    return new Child(new ProcessBuilder(words).directory(folder.toFile()));
  }

  private static boolean mayMount() throws IOException, InterruptedException {
    return new ProcessBuilder("unshare", "-m", "true").start().waitFor() == 0;
  }
}
