// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The thread of another JVM that serves tools. The JVM starts it when a tool first asks. */
final class AttachListener {
  private static final Duration STARTUP_GRACE = Duration.ofSeconds(3);

  /** As long as the Attach API waits. */
  private static final Duration ANSWER_TIME = Duration.ofSeconds(10);

  private static final Duration POLL = Duration.ofMillis(2);

  private final long pid;

  AttachListener(long pid) {
    this.pid = pid;
  }

  /** Returns once the JVM listens on a socket of its own user. */
  void wake() {
    if (!await(STARTUP_GRACE, this::safeToAttach)) {
      throw new LinuxProcess(pid)
          .unreachable("does not listen for tools. Restart it without -Xrs.");
    }
    LinuxProcess process = new LinuxProcess(pid);
    try {
      if (process.tmp().isPrivateAndHidden()) {
        throw process.unreachable(
            "has a /tmp of its own, which Linux hides from this user because the process has other"
                + " capabilities or another group. Run as root with CAP_SYS_PTRACE.");
      }
      Path socket = process.tmp().socket();
      if (!Files.exists(socket)) {
        // Java 17's Attach API looks into another /tmp only if the JVM has another pid there too.
        if (process.tmp().isPrivateAndOpen() && process.ownPid().equals(Long.toString(pid))) {
          askToListen(process.tmp().request(), socket);
        } else {
          askThroughAttachApi(socket);
        }
      }
      requireOwnSocket(process, socket);
    } catch (AttachNotSupportedException | IOException e) {
      throw new LinuxProcess(pid)
          .unreachable(
              "cannot be attached to (%s). It must run without -XX:+DisableAttachMechanism and"
                      .formatted(e.getMessage())
                  + " have a writable /tmp.");
    }
  }

  /** A JVM that already listens is sent no signal. */
  private boolean safeToAttach() {
    LinuxProcess process = new LinuxProcess(pid);
    process.requireAttachableJvm();
    return process.catchesSigquit() || Files.exists(process.tmp().socket());
  }

  /**
   * The Attach API sleeps for 100 ms before it looks for the socket, and looks at once when it is
   * interrupted. So it runs on a thread of its own, while this one watches for the socket.
   */
  private void askThroughAttachApi(Path socket) throws AttachNotSupportedException {
    CompletableFuture<Optional<Exception>> failure = new CompletableFuture<>();
    Thread asker = new Thread(() -> failure.complete(attachAndDetach()), "heapsampler-attach");
    asker.setUncaughtExceptionHandler((thread, error) -> failure.completeExceptionally(error));
    asker.start();
    if (await(ANSWER_TIME, () -> failure.isDone() || Files.exists(socket))) {
      asker.interrupt();
    }
    Optional<Exception> cause = failure.join();
    if (cause.isPresent()) {
      throw new AttachNotSupportedException(cause.get().getMessage());
    }
  }

  private Optional<Exception> attachAndDetach() {
    try {
      VirtualMachine.attach(Long.toString(pid)).detach();
      return Optional.empty();
    } catch (AttachNotSupportedException | IOException e) {
      return Optional.of(e);
    }
  }

  private static void requireOwnSocket(LinuxProcess process, Path socket) throws IOException {
    int owner = (Integer) Files.getAttribute(socket, "unix:uid", NOFOLLOW_LINKS);
    if (!Integer.toUnsignedString(owner).equals(process.effectiveUid())) {
      throw process.unreachable("cannot be attached to: another user owns " + socket + ".");
    }
  }

  private void askToListen(Path request, Path socket) throws IOException {
    // If the file exists, another tool is asking, or was killed while it did.
    boolean isOurs = request.toFile().createNewFile();
    try {
      // Java itself can send no signal but SIGTERM and SIGKILL.
      new ProcessBuilder("/bin/sh", "-c", "kill -QUIT " + pid)
          .redirectError(Redirect.DISCARD)
          .start()
          .onExit()
          .join();
      if (!await(ANSWER_TIME, () -> Files.exists(socket))) {
        throw new IOException("no answer within " + ANSWER_TIME.toSeconds() + " s");
      }
    } finally {
      if (isOurs) {
        Files.deleteIfExists(request);
      }
    }
  }

  private static boolean await(Duration limit, BooleanSupplier condition) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    return true;
  }
}
