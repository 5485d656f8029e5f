// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.heapsampler.api.HeapSamplerException.Reason;

/**
 * Runs commands in another JVM, as jcmd does.
 *
 * <p>{@link AttachListener} wakes the JVM's listener and checks who owns its socket. The Attach
 * API's method for diagnostic commands is not exported, and a library cannot ask its users for
 * {@code --add-exports}. So the command itself goes over the socket directly, in version 1 of the
 * protocol, which every HotSpot understands (see attachListener.hpp).
 */
final class AttachTransport implements CommandTransport {
  private static final int MAX_COMMAND_BYTES = 1024;

  /** A JVM that streams its reply has sent status 0 before the command can throw. */
  private static final Pattern EXCEPTION =
      Pattern.compile("^(java\\.[\\w.]+(?:Exception|Error)): ", Pattern.MULTILINE);

  private final long pid;

  AttachTransport(long pid) {
    this.pid = pid;
    new AttachListener(pid).wake();
  }

  @Override
  public String execute(String verb, List<String> arguments) {
    String command = ("HeapSampler." + verb + " " + String.join(" ", arguments)).strip();
    if (command.getBytes(UTF_8).length > MAX_COMMAND_BYTES) {
      throw new HeapSamplerException(
          Reason.BAD_ARGUMENT,
          "The options are too long: a command has at most " + MAX_COMMAND_BYTES + " bytes.");
    }
    String reply = exchange(command);
    String output = reply.substring(reply.indexOf('\n') + 1);
    Matcher thrown = EXCEPTION.matcher(output);
    if (thrown.find()) {
      String message = output.substring(thrown.end()).strip();
      throw message.startsWith("Unknown diagnostic command")
          ? HeapSamplerException.noCommand(describeJvm(), verb)
          : HeapSamplerException.refusal(thrown.group(1), message);
    }
    if (!reply.startsWith("0\n")) {
      throw new LinuxProcess(pid).hungUp("did not carry out the command. " + output.strip());
    }
    return output;
  }

  @Override
  public String describeJvm() {
    return new LinuxProcess(pid).describe();
  }

  private String exchange(String command) {
    Path socket = new LinuxProcess(pid).tmp().socket();
    if (!Files.exists(socket)) {
      // Cleaners of /tmp remove the socket of a long-running JVM; it makes another when woken.
      new AttachListener(pid).wake();
    }
    // An interrupted thread cannot use a channel, yet must be able to close its recording.
    boolean interrupted = Thread.interrupted();
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      String request = String.join("\0", "1", "jcmd", command, "", "", "");
      Channels.newOutputStream(channel).write(request.getBytes(UTF_8));
      return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new LinuxProcess(pid).hungUp("does not answer: " + e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
